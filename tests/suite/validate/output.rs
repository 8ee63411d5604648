//! SARIF, JUnit and GitHub annotations. Python's tests also read the JUnit with a real XML parser.

use kmanifest::manifest::Input;
use kmanifest::schema::Schemas;
use kmanifest::validate::{ReportFormat, ValidateOptions};
use serde_json::{Value, json};

use super::check_with;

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
    assert_eq!(results.iter().map(|result| &result["level"]).collect::<Vec<_>>(), ["error", "error", "note"]);
    let region = json!({"startLine": 4, "startColumn": 18, "endLine": 4, "endColumn": 38});
    let place = json!({"artifactLocation": {"uri": "my%20app/a%231.yaml"}, "region": region});
    assert_eq!(results[1]["locations"][0]["physicalLocation"], place);
    for (file, uri) in [
        ("/srv/a.yaml", "file:///srv/a.yaml"),
        (r"C:\a\b.yaml", "file:///C:/a/b.yaml"),
        ("<stdin>", "%3Cstdin%3E"),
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
