//! Lists the commands and their arguments, so that a change to them shows.

use clap::{Arg, Command, CommandFactory};

#[test]
fn the_commands_are_as_listed() {
    let mut root = crate::Cli::command();
    root.build();
    kmanifest_testkit::listing::check("command", &list(&root), "cargo test --workspace --tests public_api")
        .unwrap_or_else(|why| panic!("{why}"));
}

fn list(command: &Command) -> Vec<String> {
    let name = command.get_bin_name().unwrap();
    let mut arguments: Vec<_> = command.get_arguments().filter(|it| it.get_id() != "help").collect();
    arguments.sort_by_key(|it| (it.get_long(), it.get_index()));
    let mut commands: Vec<_> = command.get_subcommands().filter(|it| it.get_name() != "help").collect();
    commands.sort_by_key(|it| it.get_name());

    let mut lines = vec![name.to_owned()];
    lines.extend(command.get_all_aliases().map(|alias| format!("{name}  alias {alias}")));
    lines.extend(arguments.into_iter().map(|it| format!("{name}  {}", describe(it, command))));
    lines.extend(commands.into_iter().flat_map(list));
    lines
}

fn describe(argument: &Arg, command: &Command) -> String {
    let takes_values = argument.get_action().takes_values();
    let short = argument.get_short().into_iter().chain(argument.get_all_short_aliases().unwrap_or_default());
    let aliases = argument.get_all_aliases().unwrap_or_default().into_iter().map(|it| format!("--{it}"));
    let choices = argument.get_possible_values();
    let defaults = argument.get_default_values().iter().filter(|_| takes_values);
    let mut conflicts: Vec<_> =
        command.get_arg_conflicts_with(argument).into_iter().map(Arg::to_string).collect();
    conflicts.sort();
    let lists: [(&str, Vec<String>); 5] = [
        ("also", short.map(|it| format!("-{it}")).chain(aliases).collect()),
        ("one of", choices.iter().flat_map(|it| it.get_name_and_aliases()).map(str::to_owned).collect()),
        ("default", defaults.map(|it| it.display().to_string()).collect()),
        ("split at", argument.get_value_delimiter().into_iter().map(String::from).collect()),
        ("not with", conflicts),
    ];
    let marks = [
        ("required", argument.is_required_set()),
        ("repeats", matches!(argument.get_action(), clap::ArgAction::Append | clap::ArgAction::Count)),
        ("hidden", argument.is_hide_set()),
    ];
    let lists = lists.iter().filter(|(_, items)| !items.is_empty());
    let marks = marks.iter().filter(|(_, holds)| *holds).map(|(mark, _)| (*mark).to_owned());
    let facts = marks.chain(lists.map(|(label, items)| format!("{label} {}", items.join(", "))));
    facts.fold(argument.to_string(), |line, fact| format!("{line}; {fact}"))
}
