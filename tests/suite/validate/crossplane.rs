//! Crossplane's own kinds, with no schema given.

use kmanifest::Severity;
use kmanifest::schema::Schemas;
use kmanifest::validate::{Status, ValidateOptions};

use super::{add_schemas, check, check_with};

const XRD: &str = "\
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: xdisks.example.com}
spec:
  group: example.com
  names: {kind: XDisk, plural: xdisks}
  claimNames: {kind: Disk, plural: disks}
  versions:
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        properties:
          spec:
            x-kubernetes-validations: [{rule: \"self.compositionRef.name != 'old'\"}]
            properties:
              size: {type: integer, default: 3}
              zones: {type: array, items: {type: string}}
              extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
";

const HEAD: &str = "\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: disk}
spec:
  compositeTypeRef: {apiVersion: example.com/v1, kind: XDisk}
";

/// The lines of `input` start at line 12.
fn step(group: &str, input: &str) -> String {
    let input: String = input.lines().map(|line| format!("      {line}\n")).collect();
    format!(
        "{HEAD}  pipeline:\n  - step: one\n    functionRef: {{name: mine}}\n    input:\n      \
         apiVersion: {group}.fn.crossplane.io/v1beta1\n      kind: Input\n{input}"
    )
}

/// The first patch is in line 16.
fn patching(patches: &[&str]) -> String {
    let patches: String = patches.iter().map(|patch| format!("  - {patch}\n")).collect();
    step(
        "pt",
        &format!("resources:\n- name: a\n  base: {{apiVersion: v1, kind: Service}}\n  patches:\n{patches}"),
    )
}

#[track_caller]
fn assert_finds(text: &str, expected: &[&str]) {
    let report = check(text);
    let found: Vec<_> = report
        .diagnostics()
        .map(|it| {
            let mark = if it.severity == Severity::Warning { "?" } else { "" };
            format!("{} {}{mark}", it.line.unwrap_or_default(), it.code.as_str())
        })
        .collect();
    assert_eq!(found, expected, "{:#?}", report.diagnostics().map(ToString::to_string).collect::<Vec<_>>());
    assert!(report.resources.iter().all(|row| row.status != Status::Skipped));
}

#[test]
fn an_xrd_is_checked_as_its_crd() {
    assert_finds(XRD, &[]);
    for (right, wrong, expected) in [
        ("name: xdisks.example.com", "name: disks", &["3 invalid-value"][..]),
        ("kind: Disk,", "kind: XDisk,", &["7 duplicate-value"]),
        ("referenceable", "referencable", &["11 unknown-field"]),
        ("referenceable: true", "referenceable: false", &["11 invalid-value"]),
        ("self.compositionRef.name", "self.colour", &["16 invalid-expression"]),
        ("default: 3", "default: big", &["18 wrong-type"]),
        ("{type: string}", "{type: strng}", &["19 unsupported-value"]),
        ("default: 3", "defualt: 3", &["18 unknown-field?"]),
        ("type: integer", "Type: integer", &[]),
        ("crossplane.io/v1", "crossplane.io/v2", &["7 forbidden", "16 invalid-expression"]),
    ] {
        assert_finds(&XRD.replace(right, wrong), expected);
    }
}

#[test]
fn functions_and_environment_configs_are_known() {
    let function =
        "apiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: a}\nspec: {package: a}\n";
    assert_finds(function, &[]);
    assert_finds(&function.replace("package", "pakage"), &["4 unknown-field"]);
    let config =
        "apiVersion: apiextensions.crossplane.io/v1beta1\nkind: EnvironmentConfig\nmetadata: {name: a}\n";
    assert_finds(&format!("{config}data: {{a: [{{b: 1}}]}}"), &[]);
    assert_finds(&format!("{config}spec: {{}}"), &["4 unknown-field"]);
}

#[test]
fn the_kinds_are_in_no_set_of_schemas_and_a_crd_takes_their_place() {
    let mut schemas = Schemas::default();
    assert!(schemas.resources().all(|kind| !kind.group().contains("crossplane")));
    let provider = check("apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata: {name: a}");
    assert_eq!(provider.resources[0].status, Status::Skipped);

    let function = "apiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: a}\nspec: {novel: 1}";
    assert!(!check(function).ok);
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a}, spec:
        {group: pkg.crossplane.io, scope: Cluster, names: {kind: Function, plural: functions}, versions: [{name: v1}]}}";
    add_schemas(&mut schemas, crd);
    assert!(check_with(function, &schemas, &ValidateOptions::default()).ok);
}

#[test]
fn a_composition_needs_what_its_mode_reads() {
    let step = "  - {step: a, functionRef: {name: a}}\n";
    assert_finds(&format!("{HEAD}  pipeline:\n{step}"), &[]);
    assert_finds(&format!("{HEAD}  pipeline:\n{step}{step}"), &["8 duplicate-value"]);
    assert_finds(&format!("{HEAD}  mode: Pipline\n  pipeline:\n{step}"), &["6 unsupported-value"]);
    assert_finds(&format!("{HEAD}  mode: Resources\n  pipeline:\n{step}"), &["4 required"]);
}

#[test]
fn classic_resources_are_checked() {
    let classic = format!(
        "{HEAD}  patchSets:
  - name: common
    patches: [{{fromFieldPath: spec.size, toFieldPath: spec.replicas}}]
  resources:
  - base: {{apiVersion: apps/v1, kind: Deployment}}
    patches:
    - {{type: PatchSet, patchSetName: common}}
    - {{fromFieldPath: metadata.name, transforms: [{{type: string, string: {{fmt: a-%s}}}}]}}
---\n{XRD}"
    );
    assert_finds(&classic, &[]);
    assert_finds(&classic.replace("patchSetName: common", "patchSetName: other"), &["12 invalid-value"]);
    assert_finds(&classic.replace("type: string, string", "type: map, string"), &["13 required"]);
    assert_finds(&classic.replace("kind: Deployment", "kind: DaemonSet"), &["8 unknown-field?"]);
}

#[test]
fn every_faulty_patch_is_reported_once() {
    let patches = [
        "{fromFieldPth: spec.size}",
        "{type: Nonsense, fromFieldPath: spec.size}",
        "{fromFieldPath: metadata.name, policy: {fromFieldPath: Required}}",
        "{type: PatchSet, patchSetName: none}",
    ];
    assert_finds(&patching(&patches), &["16 unknown-field", "17 invalid-value", "19 invalid-value"]);
}

#[test]
fn faults_that_a_render_meets_only_later_are_found() {
    let transform = "{type: string, string: {type: Convert, convert: ToUper}}";
    let patch = format!("{{fromFieldPath: metadata.name, transforms: [{transform}]}}");
    assert_finds(&patching(&[&patch]), &["16 invalid-value"]);
    assert_finds(&patching(&[&patch.replace("ToUper", "FromBase64")]), &[]);
    for more in [
        "readinessChecks: [{type: NonEmpty, fieldPath: a..b}]",
        "connectionDetails: [{name: a, type: FromFieldPath, fromFieldPath: 'a[0'}]",
    ] {
        assert_finds(&format!("{}        {more}\n", patching(&[])), &["16 invalid-value"]);
    }
}

#[test]
fn the_package_tells_which_function_reads_an_input() {
    let function = "---\napiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: mine}\n\
        spec: {package: example.com/function-go-templating}";
    assert_finds(
        &(step("gotemplting", "colour: red\nsource: Inline\ninline: {template: a}") + function),
        &["12 unknown-field"],
    );
    let bare = format!("{HEAD}  pipeline:\n  - {{step: a, functionRef: {{name: mine}}}}\n{function}");
    assert_finds(&bare, &["7 invalid-value"]);
}

#[test]
fn a_composition_is_for_an_xr_that_can_exist() {
    let text = format!("{}---\n{XRD}", patching(&[]));
    assert_finds(&text, &[]);
    assert_finds(
        &text.replace("example.com/v1, kind: XDisk", "example.com/v2, kind: XDisk"),
        &["5 invalid-composition?"],
    );
    assert_finds(&text.replace("v1, kind: XDisk", "v1, kind: Disk"), &["5 invalid-composition?"]);
}

#[test]
fn an_old_release_ignores_unknown_fields() {
    let with = |tag: &str| {
        let function = "apiVersion: pkg.crossplane.io/v1\nkind: Function\nmetadata: {name: mine}";
        let composition =
            patching(&["{fromFieldPath: metadata.name, colour: red, policy: {mergeOptions: {}}}"]);
        format!(
            "{composition}---\n{function}\nspec: {{package: 'example.com/function-patch-and-transform:{tag}'}}"
        )
    };
    assert_finds(&with("v0.2.1"), &["16 unknown-field?"; 2]);
    assert_finds(&with("v0.9.0"), &["16 unknown-field"; 2]);
}

#[test]
fn field_paths_are_followed_through_both_schemas() {
    let composition = patching(&[
        "{fromFieldPath: spec.sise, toFieldPath: 'spec.ports[0].port'}",
        "{fromFieldPath: spec.size, toFieldPath: spec.ports.port}",
        "{type: ToCompositeFieldPath, fromFieldPath: spec.clusterIP, toFieldPath: status.address}",
        "{fromFieldPath: spec.extra.a.b, toFieldPath: 'metadata.labels[a.b/c]'}",
        "{fromFieldPath: spec.claimRef.name, toFieldPath: 'spec.ports[*].name'}",
        "{type: FromEnvironmentFieldPath, fromFieldPath: anything, toFieldPath: spec.type}",
    ]);
    assert_finds(&composition, &["17 wrong-type?"]);
    let rival = XRD.replace("size", "sise").replace("disks", "volumes");
    assert_finds(&format!("{composition}---\n{rival}---\n{XRD}"), &["17 wrong-type?"]);
    assert_finds(
        &format!("{composition}---\n{XRD}"),
        &["16 unknown-field?", "17 wrong-type?", "18 unknown-field?"],
    );
}

#[test]
fn templates_are_parsed_and_not_run() {
    let inline = |more: &str, text: &str| {
        step("gotemplating", &format!("source: Inline\ninline:\n  template: |\n    a: 1\n    {text}\n{more}"))
    };
    assert_finds(&inline("", "{{ fail .observed.composite.resource.spec.a.b }}"), &[]);
    assert_finds(&inline("", "{{ nosuch 1 }}"), &["16 invalid-template"]);
    for call in [
        r#"{{ include "labels" . }}"#,
        r#"{{ if .a }}{{ else }}{{ trim (include "labels" .) }}{{ end }}"#,
        r#"{{ range .a }}{{ template "labels" }}{{ end }}"#,
    ] {
        assert_finds(&inline("", call), &["16 invalid-template"]);
        assert_finds(&inline("", &format!(r#"{call}{{{{ define "labels" }}}}a{{{{ end }}}}"#)), &[]);
    }
    assert_finds(&inline("", "{{ include .name . }}"), &[]);
    assert_finds(&inline("delims: {left: '[[', right: ']]'}", "{{ nosuch [[ 1 ]]"), &[]);
    assert_finds(&inline("delims: {left: '[[', right: ']]'}", "[[ end ]]"), &["16 invalid-template"]);
    assert_finds(&step("gotemplating", "source: FileSystem\nfileSystem: {dirPath: /a}"), &["13 not-checked"]);
}

#[test]
fn other_inputs_are_checked_without_an_xr() {
    let selector = "spec:\n  environmentConfigs:\n  - type: Selector\n    \
        selector: {matchLabels: [{key: a, valueFromFieldPath: spec.a}]}";
    assert_finds(&step("environmentconfigs", selector), &[]);
    assert_finds(&step("environmentconfigs", &selector.replace("key", "kee")), &["15 unknown-field"]);
    let rules = "rules: [{sequence: [a, b], condition: observed.composite.resource.spec.on}]";
    assert_finds(&step("sequencer", rules), &[]);
    assert_finds(&step("sequencer", &format!("{rules}\ncacheTTL: soon")), &["13 invalid-value"]);
    assert_finds(&step("sequencer", &rules.replace("spec.on", "spec.on &&")), &["12 invalid-value"]);
    let health_check = "celHealthCheckCustomization: {a.b_v1_C: object.ready == true}";
    assert_finds(&step("autoready", health_check), &[]);
    assert_finds(&step("autoready", &health_check.replace("true", "")), &["12 invalid-value?"]);
    assert_finds(&step("autoready", "colour: red"), &["12 unknown-field"]);
    assert_finds(&step("function-status-transformer", "statusConditionHooks: [{matchers: []}]"), &[]);
    assert_finds(&step("function-status-transformer", "hooks: []"), &["12 unknown-field?"]);
    assert_finds(&step("someone", "colour: red"), &[]);
}

#[test]
fn a_function_quotes_no_secret() {
    let secret =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: a}\nstringData: {password: correct-horse-42}";
    let report =
        check(&format!("{}---\n{secret}", patching(&["{type: correct-horse-42, fromFieldPath: a}"])));
    assert!(!report.ok);
    assert!(report.diagnostics().all(|it| !it.to_string().contains("correct-horse")));
}

#[test]
fn a_template_quotes_no_part_of_a_masked_value() {
    let text = step("gotemplating", "source: Inline\ninline: {template: 'a {{ battery_staple }} b'}");
    let mut options = ValidateOptions::default();
    options.sensitive = vec!["spec.pipeline[*].input.inline.template".parse().unwrap()];
    let message =
        |options| check_with(&*text, &Schemas::default(), options).diagnostics().next().unwrap().to_string();
    let showing = ValidateOptions::default();
    assert!(message(&showing).contains("staple"));
    assert!(message(&options).contains("unknown function") && !message(&options).contains("staple"));
}
