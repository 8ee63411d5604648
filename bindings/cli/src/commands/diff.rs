//! `kmanifest diff`

use std::ffi::OsString;

use anstyle::{AnsiColor, Style};
use clap::ValueEnum;
use kmanifest::Error;
use kmanifest::drift::{Change, ChangeKind, DiffOptions, DiffReport, DiffStatus, diff, diff_manifests};
use kmanifest::path::PathRule;
use serde_json::Value;

use super::live;
use crate::arguments::{Masking, PATHS_HELP, Reading, SchemaArguments, manifests, refuse_second_stdin};
use crate::console::{Console, Status, counted, printable};

const EXAMPLES: &str = "\
Examples:
  kubectl get -f deploy/ -o yaml --show-managed-fields | kmanifest diff deploy/ --live -
  kmanifest diff deploy/ --live dump.yaml --ignore Deployment:spec.replicas
  kmanifest diff deploy/ --old release-1/ -o unified";

const OLD: Style = AnsiColor::Red.on_default();
const NEW: Style = AnsiColor::Green.on_default();
const HEADING: Style = Style::new().bold();
const DETAIL: Style = Style::new().dimmed();

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[arg(value_name = "PATH", help = PATHS_HELP, required = true)]
    paths: Vec<OsString>,
    /// The live objects, as `kubectl get -o yaml` prints them
    #[arg(long, value_name = "PATH", required_unless_present = "old")]
    live: Vec<OsString>,
    /// Compare with older manifests instead, and report removed fields and objects too
    #[arg(long, value_name = "PATH", conflicts_with = "live")]
    old: Vec<OsString>,
    /// A field that is not compared, such as Deployment:spec.replicas
    #[arg(long, value_name = "FIELD")]
    ignore: Vec<PathRule>,
    /// Also report what other field managers added
    #[arg(long, conflicts_with = "old")]
    additions: bool,
    /// The manager that applies these manifests [default: the one that owns most of their fields]
    #[arg(long, value_name = "NAME", requires = "additions")]
    field_manager: Option<String>,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    schemas: SchemaArguments,
    #[command(flatten)]
    masking: Masking,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Unified,
    Json,
}

pub(super) fn run(arguments: Arguments, console: &mut Console) -> Result<(), Error> {
    refuse_second_stdin(&[&arguments.paths, &arguments.live, &arguments.old, &arguments.schemas.sources])?;
    arguments.masking.apply_to(console);
    let schemas = arguments.schemas.load(&arguments.reading)?;
    let desired = manifests(arguments.reading.load(&arguments.paths, &schemas)?, console);
    let mut options = DiffOptions::default();
    options.ignore = arguments.ignore;
    options.additions = arguments.additions;
    options.field_manager = arguments.field_manager;
    options.sensitive = arguments.masking.sensitive;
    options.show_secrets = arguments.masking.show_secrets;
    let (report, sides) = if arguments.old.is_empty() {
        let live = live::load(&arguments.live, &arguments.reading, &schemas, console)?;
        (diff(&desired, &live, &schemas, &options), ["live:   ", "desired:"])
    } else {
        let old = live::load(&arguments.old, &arguments.reading, &schemas, console)?;
        (diff_manifests(&desired, &old, &schemas, &options), ["old:", "new:"])
    };
    console.report(report.resources.iter().flat_map(|row| &row.diagnostics));
    if !report.is_unchanged() {
        console.raise(Status::Rejected);
    }
    match arguments.output {
        Format::Text => print_text(&report, sides, console),
        Format::Unified => print_unified(&report.unified(), console),
        Format::Json => console.print_json(&report),
    }
    Ok(())
}

fn print_text(report: &DiffReport, sides: [&str; 2], console: &mut Console) {
    for row in &report.resources {
        let verdict = match row.status {
            DiffStatus::Unchanged => continue,
            DiffStatus::Missing => "is missing",
            DiffStatus::Removed => "was removed",
            _ => "differs",
        };
        let file = printable(row.id.file.as_deref().unwrap_or_default());
        console.say(format_args!(
            "{HEADING}{} {verdict}{HEADING:#}  {DETAIL}{file}:{}{DETAIL:#}",
            row.id,
            row.id.line.unwrap_or(1)
        ));
        row.changes.iter().for_each(|change| print_change(change, &file, sides, console));
        console.say("");
    }
    let summary = &report.summary;
    let removed = if summary.removed > 0 { format!(", {} removed", summary.removed) } else { String::new() };
    let tally = format!(
        "{} unchanged, {} changed, {} missing{removed}",
        summary.unchanged, summary.changed, summary.missing
    );
    let style = if report.is_unchanged() { NEW } else { OLD }.bold();
    console.say(format_args!("{style}{}: {tally}{style:#}", counted(report.resources.len(), "object")));
}

fn print_change(change: &Change, file: &str, [old, new]: [&str; 2], console: &mut Console) {
    let details = [
        change.line.zip(change.column).map(|(line, column)| format!("{file}:{line}:{column}")),
        (change.kind == ChangeKind::Reordered).then(|| "reordered".to_owned()),
        change.manager.as_ref().map(|manager| format!("set by {manager}")),
    ];
    let details = printable(&details.into_iter().flatten().collect::<Vec<_>>().join(", "));
    let shown = |value: &Option<Value>| {
        printable(&value.as_ref().map_or_else(|| "(absent)".to_owned(), Value::to_string))
    };
    console.say(format_args!("  {}  {DETAIL}{details}{DETAIL:#}", printable(&change.path.to_string())));
    console.say(format_args!("    {OLD}- {old} {}{OLD:#}", shown(&change.live)));
    console.say(format_args!("    {NEW}+ {new} {}{NEW:#}", shown(&change.desired)));
}

fn print_unified(text: &str, console: &mut Console) {
    for line in text.lines() {
        let style = match line.as_bytes() {
            [b'-', b'-', b'-', ..] | [b'+', b'+', b'+', ..] => HEADING,
            [b'-', ..] => OLD,
            [b'+', ..] => NEW,
            [b'@', ..] => DETAIL,
            _ => Style::new(),
        };
        console.say(format_args!("{style}{line}{style:#}"));
    }
}
