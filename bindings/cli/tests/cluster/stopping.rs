use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::shell::{Run, Shell, config_map, deployment};
use crate::wait::until_waiting;

pub(crate) fn an_interrupt_says_what_was_done(shell: &Shell) {
    let mut child = shell.start("apply - --wait -o json", &(config_map("a", "") + &deployment(1, "")));
    until_waiting(&mut child);
    assert!(
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    Run::of(child).is(2, "created created").says("interrupted after 2 objects: 2 created");
}

pub(crate) fn a_killed_apply_is_completed_by_the_next(shell: &Shell) {
    let maps = |prefix: &str| {
        (0..150).map(|number| config_map(&format!("{prefix}{number}"), "")).collect::<String>()
    };
    let kill_after = |word: &str, input: &str| {
        let mut child = shell.start("apply - --prune --set shop --concurrency 1", input);
        assert!(
            BufReader::new(child.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().ends_with(word))
        );
        child.kill().unwrap();
        child.wait().unwrap();
    };
    kill_after("created", &maps("old"));
    kill_after("pruned", &maps("new"));
    assert_eq!(shell.run("apply - --prune --set shop", &maps("new")).status, Some(0));
    let live = shell.live("configmaps");
    let names: Vec<_> =
        live["items"].as_array().unwrap().iter().map(|it| it["metadata"]["name"].as_str().unwrap()).collect();
    assert!(names.len() == 150 && names.iter().all(|name| name.starts_with("new")), "{names:?}");
}
