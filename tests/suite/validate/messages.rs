//! What findings say, where they point, and what they keep to themselves.

use kmanifest::diagnostic::{Code, Diagnostic};
use kmanifest::schema::Schemas;
use kmanifest::validate::ValidateOptions;

use super::{check, check_with};

fn pod(spec: &str) -> String {
    format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: shop}}\nspec:\n{spec}")
}

/// Leaves aside the required fields that these fragments lack.
fn only_finding(text: &str) -> Diagnostic {
    let findings: Vec<Diagnostic> =
        check(text).diagnostics().filter(|it| it.code != Code::Required).cloned().collect();
    let [finding] = findings.try_into().unwrap();
    finding
}

fn help(spec: &str) -> String {
    only_finding(&pod(spec)).help.unwrap_or_default()
}

#[test]
fn an_unknown_field_is_shown_at_its_key_and_a_wrong_value_at_itself() {
    let unknown = only_finding(&pod("  containers:\n  - name: app\n    imag: shop"));
    assert_eq!(unknown.to_string(), "line 7, column 5: spec.containers[0].imag: unknown field `imag`");
    assert_eq!(unknown.end_column, Some(9));
    let wrong = only_finding(&pod("  priority: high"));
    assert_eq!(
        wrong.to_string(),
        "line 5, column 13: spec.priority: expected an integer, found the string `high`"
    );
}

#[test]
fn an_unknown_field_gets_the_likely_name_or_level() {
    assert_eq!(help("  hostnetwork: true"), "did you mean `hostNetwork`?");
    assert_eq!(help("  contianers: []"), "did you mean `containers`?");
    assert_eq!(help("  image: shop"), "a field of this name belongs under `containers`");
    assert_eq!(
        help("  containers:\n  - nodeSelector: {}"),
        "a field of this name belongs one level further out"
    );
    assert_eq!(help("  flavour: mint"), "");
}

#[test]
fn a_wrong_type_gets_advice_on_quotes_and_dashes() {
    for scalar in ["y", "off", "4521e3", "0640", "1.10"] {
        assert!(help(&format!("  nodeSelector: {{a: {scalar}}}")).starts_with("quote it"), "{scalar}");
    }
    assert_eq!(help("  priority: '3'"), "remove the quotes");
    assert_eq!(help("  priority: inf"), "");
    assert!(help("  containers: {name: app}").contains("`- `"));
}

#[test]
fn an_unknown_kind_gets_the_likely_name_or_version() {
    let help =
        |api_version, kind| only_finding(&format!("apiVersion: {api_version}\nkind: {kind}")).help.unwrap();
    assert_eq!(help("apps/v1", "deployment"), "did you mean `Deployment`?");
    assert_eq!(help("v1", "Deployment"), "this kind is served in `apps/v1`");
    assert!(help("serving.example.com/v1", "Service").contains("--catalog"));
}

#[test]
fn secret_values_show_only_on_request() {
    let text = "apiVersion: v1\nkind: Secret\nmetadata: {name: shop}\n\
                data: {word: not-base64-marmot}\nstringData: {pin: 447190, alias: &a otter-pass}\nimmutable: *a";
    let mut options = ValidateOptions::default();
    let hidden = check_with(text, &Schemas::default(), &options);
    options.show_secrets = true;
    let shown = check_with(text, &Schemas::default(), &options);
    assert_eq!(hidden.summary.errors, 3);
    for secret in ["marmot", "447190", "otter"] {
        assert!(!format!("{hidden:?}").contains(secret), "{hidden:?}");
        assert!(format!("{shown:?}").contains(secret), "{shown:?}");
    }
}

#[test]
fn a_callers_sensitive_paths_are_hidden_and_other_values_are_not() {
    let text = pod(
        "  containers:\n  - name: a\n    image: a\n    env: [{name: PIN, value: 447190}, {name: PORT, value: 8080}]",
    );
    let mut options = ValidateOptions::default();
    options.sensitive = vec!["Pod:spec.containers[*].env[name=PIN].value".parse().unwrap()];
    let report = check_with(text.as_str(), &Schemas::default(), &options);
    let messages: Vec<&str> = report.diagnostics().map(|finding| finding.message.as_str()).collect();
    assert_eq!(messages, ["expected a string, found a number", "expected a string, found the number `8080`"]);
}

#[test]
fn a_missing_field_is_named_at_the_map_that_lacks_it() {
    let found: Vec<_> =
        check(&pod("  containers:\n  - name: app")).diagnostics().map(ToString::to_string).collect();
    assert_eq!(found, ["line 6, column 5: spec.containers[0].image: `image` is required"]);
}
