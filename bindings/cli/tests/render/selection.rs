//! A file of several Compositions.

use crate::folder::{Folder, Run, composition, template};

/// `small` and `large` are for an `App`. The latter composes a nested XR.
fn render(spec: &str) -> Run {
    let of_app = |name: &str, api_version: &str, kind: &str| {
        let metadata = format!("  name: {name}\n  labels: {{size: {name}}}\n");
        composition("App", template(api_version, kind, "")).replacen("  name: app\n", &metadata, 1)
    };
    let all = [
        composition("Database", template("v1", "Service", "")),
        of_app("small", "v1", "ConfigMap"),
        of_app("large", "example.com/v1", "Database"),
    ];
    let xr = format!("apiVersion: example.com/v1\nkind: App\nmetadata: {{name: shop}}\nspec:\n  {spec}\n");
    Folder::new().write("xr.yaml", xr).write("composition.yaml", all.join("---\n")).render("")
}

#[test]
fn the_xr_selects_and_nested_xrs_take_the_rest() {
    for spec in [
        "compositionRef: {name: large}",
        "compositionSelector: {matchLabels: {size: large}}",
        "crossplane: {compositionRef: {name: large}}",
    ] {
        let run = render(spec);
        let kinds: Vec<_> = run.documents().iter().map(|it| it["kind"].clone()).collect();
        assert_eq!(kinds, ["App", "Database", "Service"], "{spec}");
        assert_eq!(run.err, "");
    }
}

#[test]
fn an_open_choice_takes_the_first_and_warns() {
    assert_eq!(render("size: 1").ends(0, "might also pick `large`").documents()[1]["kind"], "ConfigMap");
}

#[test]
fn a_choice_of_none_is_refused_at_the_xr() {
    for spec in
        ["compositionRef: {name: huge}", "crossplane: {compositionSelector: {matchLabels: {size: huge}}}"]
    {
        render(spec).ends(1, "xr.yaml:5:").ends(1, "there are `large`, `small`");
    }
}
