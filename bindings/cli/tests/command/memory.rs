//! An input that would not fit in memory whole is read in parts, or refused by the name of the limit.

use std::process::Command;

use crate::{Run, finish, piped};

const OBJECTS: usize = 600;

fn run_capped(arguments: &str, input: &str) -> Run {
    let script = format!("ulimit -d 131072 && ulimit -f 20000 && exec \"$0\" {arguments}");
    finish(piped(Command::new("sh").arg("-c").arg(script).arg(env!("CARGO_BIN_EXE_kmanifest"))), input)
}

/// Parsed whole, it would need more than the cap.
fn list(last_item: &str) -> String {
    let numbers = "  - 1\n".repeat(1200);
    let item = |at| {
        format!("- apiVersion: a.io/v1\n  kind: Row\n  metadata:\n    name: row-{at}\n  cells:\n{numbers}")
    };
    format!("apiVersion: v1\nitems:\n{}{last_item}kind: List\n", (0..OBJECTS).map(item).collect::<String>())
}

#[test]
fn a_large_list_is_read_item_by_item() {
    for (arguments, line) in [
        ("validate - -o json", "\"name\": \"row-"),
        ("load -", "name: row-"),
        ("redact -", "name: row-"),
        ("query {.metadata.name} -", "row-"),
    ] {
        let run = run_capped(arguments, &list(""));
        assert_eq!((run.status, run.out.matches(line).count()), (0, OBJECTS), "{arguments}: {}", run.err);
    }
}

#[test]
fn what_has_to_be_held_whole_is_refused() {
    let limit = "is too large for the memory limit of 128 MiB (`ulimit -d`)";
    let slurped = run_capped("query --slurp {.kind} -", &[list(""), list("")].join("---\n"));
    assert!(slurped.status == 2 && slurped.err.contains(&format!("this input {limit}")), "{}", slurped.err);

    let broken = run_capped("load -", &list("- [\n"));
    assert!(broken.status == 1 && broken.err.contains(&format!("this document {limit}")), "{}", broken.err);
    assert!(broken.err.contains(&format!("item at line {}", OBJECTS * 1205 + 3)), "{}", broken.err);
}

#[test]
fn a_result_that_outgrows_the_memory_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let maps = |count: usize, data: &str| -> String {
        let map =
            |at| format!("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: m{at}\ndata:\n{data}");
        (0..count).map(map).collect()
    };
    let write = |name: &str, text: String| {
        std::fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name).display().to_string()
    };
    let keys = |value: u8| (0..500).map(|key| format!("  k{key}: v{value}\n")).collect::<String>();
    let patch = format!("data:\n  text: {}\n", "a".repeat(100_000));
    for (arguments, input) in [
        (format!("merge --all - {}", write("patch.yaml", patch)), maps(2000, "  a: b\n")),
        (format!("diff - --live {}", write("live.yaml", maps(600, &keys(1)))), maps(600, &keys(2))),
        (format!("validate {} --old -", write("one.yaml", maps(1, ""))), maps(100_000, "")),
    ] {
        let run = run_capped(&arguments, &input);
        assert_eq!((run.status, run.out.as_str()), (2, ""), "{arguments}: {}", run.err);
        assert!(run.err.contains("memory limit of 128 MiB"), "{arguments}: {}", run.err);
    }
}

#[test]
fn an_item_is_weighed_by_its_nodes() {
    let item =
        |data: String| format!("kind: List\nitems:\n- apiVersion: v1\n  kind: ConfigMap\n  data: {data}\n");
    let cells = "0,".repeat(400_000);
    assert_eq!(run_capped("load -", &item(format!("{{table: '{cells}'}}"))).status, 0);
    let refused = run_capped("load -", &item(format!("[{cells}]")));
    assert!(refused.status == 1 && refused.err.contains("memory limit"), "{}", refused.err);
}

#[test]
fn output_into_the_folder_that_is_read_is_not_read_again() {
    let folder = tempfile::tempdir().unwrap();
    let objects = "---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n".repeat(15_000);
    std::fs::write(folder.path().join("a.yaml"), objects).unwrap();
    let run = run_capped(&format!("load {0} > {0}/z.yaml", folder.path().display()), "");
    let written = std::fs::read_to_string(folder.path().join("z.yaml")).unwrap();
    assert_eq!((run.status, written.matches("name: shop").count()), (0, 15_000));
}
