//! No command that is meant for people prints a credential.

use crate::run;

const SECRET: &str = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\nstringData: {word: Zq7xW9vK}\n";
const SERVICE: &str = "apiVersion: v1\nkind: Service\nmetadata: {name: db}\nspec: {type: Zq7xW9vK}\n";

#[test]
fn redact_says_what_it_masked_and_what_matched_nothing() {
    let done = run("redact - --path spec.nope", &format!("{SERVICE}---\n{SECRET}"));
    assert_eq!((done.status, done.out.matches("*******").count()), (0, 2));
    for words in [
        "warning[unmatched-path]: the path `spec.nope` matches nothing",
        "masked in Service db  <stdin>:1\n  spec.type: it repeats a masked value\n",
        "masked in Secret db  <stdin>:6\n  stringData: a Secret's values\n2 fields masked in 2 objects",
    ] {
        assert!(done.err.contains(words), "{}", done.err);
    }
    assert!(run("redact - --visible Secret:data.word", SECRET).out.contains("Zq7xW9vK"));
}

#[test]
fn redact_takes_the_values_of_a_chart() {
    let done = run("redact -", "auth: {password: Zq7xW9vK}\nreplicas: 2\n");
    assert_eq!((done.status, done.out.as_str()), (0, "auth:\n  password: \"*******\"\nreplicas: 2\n"));
}

#[test]
fn a_secret_of_another_document_is_in_no_output() {
    assert!(run("validate -", SERVICE).out.contains("Zq7xW9vK"));
    let commands = [
        "redact -",
        "validate -",
        "query spec.type -",
        "diff - --old examples/shop -o unified",
        "apply - --in-memory",
    ];
    for input in
        [format!("{SERVICE}---\n{SECRET}"), format!("{SECRET}{SERVICE}"), format!("{SERVICE}{SECRET}")]
    {
        for command in commands {
            let done = run(command, &input);
            let printed = done.out + &done.err;
            assert!(printed.contains("*******") && !printed.contains("Zq7xW9vK"), "{command}: {printed}");
        }
    }
}
