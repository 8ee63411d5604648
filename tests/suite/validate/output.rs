//! SARIF, JUnit, GitHub annotations and Markdown. Python's tests also read the JUnit with a real XML parser.

use kmanifest::manifest::Input;
use kmanifest::schema::Schemas;
use kmanifest::validate::{Outcome, Report, ReportFormat, ValidateOptions};
use kmanifest::{Code, Diagnostic};
use serde_json::{Value, json};

use super::{check, check_with};

const TEXT: &str = r#"apiVersion: v1
kind: Secret
metadata: {name: a, labels: {"</x>&\n::error::%0A": b}}
data: {password: hunter2-is-no-base64}
---
{apiVersion: example.com/v1, kind: Gadget}
"#;

fn write(file: &str, format: ReportFormat) -> String {
    let text = check_with(Input::from(TEXT).named(file), &Schemas::default(), &ValidateOptions::default())
        .write(format);
    assert!(!text.contains("hunter2"), "{text}");
    text
}

#[test]
fn sarif_has_a_rule_a_level_and_a_region_for_each_finding() {
    let log: Value = serde_json::from_str(&write("./my app/a#1.yaml", ReportFormat::Sarif)).unwrap();
    let (run, results) = (&log["runs"][0], log["runs"][0]["results"].as_array().unwrap());
    let rules: Vec<_> =
        run["tool"]["driver"]["rules"].as_array().unwrap().iter().map(|rule| &rule["id"]).collect();
    assert!(results.iter().all(|result| rules.contains(&&result["ruleId"])));
    assert_eq!(results.iter().take(2).map(|result| &result["level"]).collect::<Vec<_>>(), ["error", "error"]);
    for field in ["shortDescription", "fullDescription", "help"] {
        assert!(run["tool"]["driver"]["rules"][0][field]["text"].as_str().unwrap().len() > 10, "{field}");
    }
    let region = json!({"startLine": 4, "startColumn": 18, "endLine": 4, "endColumn": 38});
    let place = json!({"artifactLocation": {"uri": "my%20app/a%231.yaml"}, "region": region});
    assert_eq!(results[1]["locations"][0]["physicalLocation"], place);
    for (file, uri) in [
        ("/srv/a.yaml", "file:///srv/a.yaml"),
        (r"C:\a\b.yaml", "file:///C:/a/b.yaml"),
        ("<stdin>", "input"),
        ("HTTPS://example.com:8443/a b.yaml", "url/example.com%3A8443/a%20b.yaml"),
    ] {
        assert!(write(file, ReportFormat::Sarif).contains(&format!(r#""uri": "{uri}""#)), "{file}");
    }
}

#[test]
fn junit_has_a_test_for_each_object_and_no_markup_from_the_input() {
    let xml = write("<a>.yaml", ReportFormat::Junit);
    assert!(
        xml.contains(r#"<testsuite name="&lt;a&gt;.yaml" tests="2" failures="1" errors="0" skipped="1">"#),
        "{xml}"
    );
    assert!(xml.contains("&lt;/x&gt;&amp;") && !xml.contains("</x>"), "{xml}");
}

#[test]
fn github_gets_one_command_for_each_finding() {
    let commands = write("a,b:\n.yaml", ReportFormat::Github);
    let lines: Vec<_> = commands.lines().collect();
    assert_eq!(lines.len(), 3, "{commands}");
    assert!(lines[0].contains("%250A") && lines[2].starts_with("::notice "), "{commands}");
    let start =
        "::error file=a%2Cb%3A%0A.yaml,line=4,endLine=4,col=18,endColumn=38,title=invalid-base64::Secret a: ";
    assert!(lines[1].starts_with(start), "{commands}");
}

fn of_notes(notes: impl IntoIterator<Item = Diagnostic>) -> Report {
    notes.into_iter().map(Outcome::Note).collect()
}

#[test]
fn sarif_keeps_errors_within_its_cap_and_makes_no_alert_of_a_summary() {
    let warnings = vec![Diagnostic::warning(Code::DeprecatedApi, "old").in_file("a.yaml"); 25_000];
    let last =
        [Diagnostic::error(Code::Syntax, "bad").in_file("z.yaml"), Diagnostic::note(Code::Waived, "some")];
    let text = of_notes(warnings.into_iter().chain(last)).write(ReportFormat::Sarif);
    let run = &serde_json::from_str::<Value>(&text).unwrap()["runs"][0];
    assert_eq!(
        (run["results"].as_array().unwrap().len(), &run["results"][0]["ruleId"]),
        (25_000, &json!("syntax"))
    );
    let region = json!({"startLine": 1, "startColumn": 1, "endLine": 1, "endColumn": 1});
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["region"], region);
    let remarks = &run["invocations"][0]["toolExecutionNotifications"];
    assert_eq!(remarks[0]["descriptor"]["id"], "waived");
    assert!(remarks[1]["message"]["text"].as_str().unwrap().contains("1 are left out"), "{remarks}");
}

#[test]
fn junit_names_each_test_once_and_explains_a_failure_that_has_no_finding() {
    let text = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, '[[ATTACHMENT|x]]': 1}";
    let row = |file: &str| {
        check_with(Input::from(text).named(file), &Schemas::default(), &ValidateOptions::default())
            .resources
            .remove(0)
    };
    let mut rows = [row("base.yaml"), row("other.yaml"), row("base.yaml")];
    rows[2].diagnostics.clear();
    let xml = rows.into_iter().map(Outcome::Verdict).collect::<Report>().write(ReportFormat::Junit);
    assert_eq!(xml.matches("<testsuite ").count(), 2, "{xml}");
    assert!(
        xml.contains(
            r#"classname="base.yaml" name="ConfigMap a (2)"><failure message="its error is reported"#
        ),
        "{xml}"
    );
    assert!(xml.contains(r#"<testsuites name="kmanifest" tests="3" failures="3" errors="0">"#), "{xml}");
    assert!(xml.contains("[ [ATTACHMENT|x]]"), "{xml}");
}

#[test]
fn github_annotates_only_files_and_says_what_is_past_its_limit() {
    for name in ["<stdin>", "https://example.com/a.yaml"] {
        let commands = write(name, ReportFormat::Github);
        assert!(
            commands.contains(&format!("::error title=invalid-base64::{name}:4:18: Secret a: ")),
            "{commands}"
        );
    }
    let errors = |count| of_notes(vec![Diagnostic::error(Code::Syntax, "bad").in_file("a.yaml"); count]);
    assert_eq!(errors(10).write(ReportFormat::Github), "::error file=a.yaml,title=syntax::bad\n".repeat(10));
    let commands = errors(12).write(ReportFormat::Github);
    let lines: Vec<_> = commands.lines().skip(9).collect();
    assert_eq!(lines[0], "::error title=kmanifest::3 more errors are only in this step's log");
    assert_eq!(lines[1..], ["::error file=a.yaml,title=syntax::a.yaml: bad"; 3]);
}

#[test]
fn markdown_keeps_the_text_of_users_in_code() {
    let finding = Diagnostic::error(Code::Syntax, "```\n@all <img>").in_file("`a`\n@all.yaml");
    let expected = "\
### kmanifest validate failed on 0 objects: 0 valid, 0 invalid, 0 skipped

**error** `syntax` in `` `a`\\n@all.yaml ``

````text
```\\n@all <img>
````
";
    assert_eq!(of_notes([finding]).write(ReportFormat::Markdown), expected);
    assert!(write("a.yaml", ReportFormat::Markdown).contains("**error** `invalid-base64` in `a.yaml:4`"));
    assert_eq!(
        check("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}").write(ReportFormat::Markdown),
        "### kmanifest validate passed on 1 object: 1 valid, 0 invalid, 0 skipped\n"
    );
}

#[test]
fn markdown_fits_a_comment_with_errors_first_and_counts_the_rest() {
    let warnings = vec![Diagnostic::warning(Code::DeprecatedApi, "ü".repeat(5000)); 1000];
    let text = of_notes(warnings.into_iter().chain([Diagnostic::error(Code::Syntax, "bad")]))
        .write(ReportFormat::Markdown);
    assert!((50_000..=64_000).contains(&text.len()), "{}", text.len());
    assert!(
        text.lines().nth(2).unwrap().starts_with("**error**") && text.contains("(4500 characters left out)")
    );
    let left_out = 1000 - text.matches("**warning**").count();
    assert!(text.lines().last().unwrap().contains(&format!(": {left_out} warnings.")), "{left_out}");
}
