//! Catalogues of JSON Schemas, the schemas in them, and the note on kinds that have none.

use std::fs;

use kmanifest::Code;
use kmanifest::drift::{DiffOptions, FingerprintOptions, diff_manifests, fingerprints};
use kmanifest::manifest::{LoadOptions, load};
use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, Status, ValidateOptions, Validator};
use kmanifest_host::catalog::Catalogs;
use kmanifest_host::{ReadOptions, Source, add_schemas};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{check, codes};

const OVEN: &str = "example.org/oven_v1.json";
const HEAD: &str = "apiVersion: example.org/v1\nkind: Oven\nmetadata: {name: a}\n";
const ANYTHING: &str = r#"{"type": "object"}"#;
const NEEDS_HEAT: &str = r#"{"properties": {"spec": {"required": ["heat"]}}}"#;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// Validates `input`, with the catalogues in the same folder.
fn validate(root: &TempDir, input: &str, catalogs: &[&str]) -> Report {
    let (mut read, mut outcomes) = (ReadOptions::default(), Vec::new());
    read.catalogs =
        Catalogs::new(catalogs.iter().map(|it| root.path().join(it).display().to_string())).unwrap();
    let validator = Validator::new(&Schemas::default(), &ValidateOptions::default());
    let sources = [Source::Path(root.path().join(input))];
    kmanifest_host::validate(&sources, &read, Default::default(), validator, |it| outcomes.push(it)).unwrap();
    outcomes.into_iter().collect()
}

fn against(schema: &Value, body: &str) -> Report {
    validate(&folder(&[(OVEN, &schema.to_string()), ("a.yaml", &format!("{HEAD}{body}"))]), "a.yaml", &[""])
}

/// Such as `required spec.heat`.
fn found(schema: &Value, body: &str) -> Vec<String> {
    let place = |it: &kmanifest::Diagnostic| it.path.as_ref().map(ToString::to_string).unwrap_or_default();
    against(schema, body).diagnostics().map(|it| format!("{} {}", it.code, place(it))).collect()
}

fn statuses(report: &Report) -> Vec<Status> {
    report.resources.iter().map(|row| row.status).collect()
}

#[test]
fn the_first_catalogue_with_a_kind_counts_and_other_files_are_not_read() {
    let root = folder(&[
        ("strict/example.org/oven_v1.json", NEEDS_HEAT),
        ("strict/example.org/sink_v1.json", "{ broken"),
        ("loose/oven-example-v1.json", ANYTHING),
        ("own/v1/oven.json", NEEDS_HEAT),
        ("empty/README.md", ""),
        ("a.yaml", &format!("{HEAD}spec: {{}}")),
    ]);
    assert_eq!(codes(&validate(&root, "a.yaml", &["empty", "strict", "loose"])), ["required"]);
    assert_eq!(statuses(&validate(&root, "a.yaml", &["loose", "strict"])), [Status::Valid]);
    let template = "own/{{ .ResourceAPIVersion }}/{{.ResourceKind}}.json";
    assert_eq!(codes(&validate(&root, "a.yaml", &[template])), ["required"]);
}

#[test]
fn a_crd_in_the_input_needs_no_catalogue() {
    let crd = "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: ovens.example.org},
  spec: {group: example.org, scope: Cluster, names: {kind: Oven, plural: ovens},
    versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}";
    let root = folder(&[(OVEN, "{ broken"), ("a.yaml", &format!("{HEAD}---\n{crd}"))]);
    assert_eq!(codes(&validate(&root, "a.yaml", &[""])), [""; 0]);
}

#[test]
fn a_broken_schema_is_an_error_at_its_line_that_shows_none_of_its_text() {
    let root = folder(&[(OVEN, "{\n\"password\": \"hunter22\" ]"), ("a.yaml", HEAD)]);
    let report = validate(&root, "a.yaml", &[""]);
    let error = &report.notes[0];
    assert_eq!((report.ok, error.code, error.line), (false, Code::InvalidSchema, Some(2)));
    assert!(
        error.file.as_ref().unwrap().ends_with("oven_v1.json") && !format!("{error:?}").contains("hunter22")
    );
}

#[test]
fn names_from_a_manifest_cannot_leave_the_folder() {
    let object =
        |api_version, kind| format!("{{apiVersion: '{api_version}', kind: '{kind}', metadata: {{name: a}}}}");
    let objects = [
        object("../v1", "Oven"),
        object("example.org/v1", "../../Oven"),
        object("example.org/../../v1", "Oven"),
    ];
    let root =
        folder(&[("oven_v1.json", ANYTHING), ("in/example.org/a", ""), ("a.yaml", &objects.join("\n---\n"))]);
    assert_eq!(validate(&root, "a.yaml", &["in"]).summary.valid, 0);
}

#[test]
fn what_is_no_catalogue_is_refused_without_its_credentials() {
    for (text, cause) in [
        ("no/such/folder", "no such folder"),
        ("https://ci:hunter22@example.test/{{.Kind}}.json?hunter22", "unknown placeholder"),
        ("https://ci:hunter22/x@example.test/{{.Group", "unknown placeholder"),
        ("https://ci:hunter22@{{.Group}}/{{.ResourceKind}}.json", "cannot choose the server"),
        ("https://example.test/oven_v1.json?token=hunter22", "a single file"),
    ] {
        let error = format!("{:?}", Catalogs::new([text]).unwrap_err());
        assert!(error.contains(cause) && !error.contains("hunter22"), "{error}");
    }
    assert!(
        !format!("{:?}", Catalogs::new(["https://ci:hunter22@example.test/?hunter22"]).unwrap())
            .contains("hunter22")
    );
}

fn with_comment(address: &str) -> String {
    format!("# yaml-language-server: $schema={address}\n{HEAD}spec: {{}}\n")
}

#[test]
fn a_comment_names_a_schema_only_beside_a_catalogue_that_lacks_the_kind() {
    let above = format!("# yaml-language-server: $schema=../own.json\n---\n{HEAD}spec: {{}}");
    let root = folder(&[
        (".git/HEAD", ""),
        ("own.json", NEEDS_HEAT),
        ("full/oven_v1.json", ANYTHING),
        ("apps/a.yaml", &format!("---\n{}", with_comment("../own.json"))),
        ("apps/b.yaml", &above),
    ]);
    for file in ["apps/a.yaml", "apps/b.yaml"] {
        assert_eq!(codes(&validate(&root, file, &["apps"])), ["required"]);
        assert_eq!(statuses(&validate(&root, file, &["full"])), [Status::Valid]);
        assert_eq!(statuses(&validate(&root, file, &[])), [Status::Skipped]);
    }
}

#[test]
fn objects_of_one_kind_keep_the_schemas_that_they_name() {
    let text = ["strict.json", "loose.json", "strict.json"].map(with_comment).join("---\n");
    let root = folder(&[("strict.json", NEEDS_HEAT), ("loose.json", ANYTHING), ("a.yaml", &text)]);
    assert_eq!(
        statuses(&validate(&root, "a.yaml", &[""])),
        [Status::Invalid, Status::Valid, Status::Invalid]
    );
}

#[test]
fn a_comment_that_names_the_schema_of_something_else_is_ignored() {
    for (name, schema) in [
        ("oven_v2.json", NEEDS_HEAT),
        ("values.schema.json", r#"{"properties": {"image": {}}, "required": ["image"]}"#),
        ("sink.json", r#"{"properties": {"kind": {"enum": ["Sink"]}, "spec": {}}}"#),
        (
            "build.json",
            r##"{"$ref": "#/$defs/a", "$defs": {"a": {"properties": {"kind": {}, "resources": {}}}}}"##,
        ),
    ] {
        let report = validate(&folder(&[(name, schema), ("a.yaml", &with_comment(name))]), "a.yaml", &[""]);
        assert_eq!(
            (statuses(&report), codes(&report)),
            (vec![Status::Skipped], vec!["unknown-kind"]),
            "{name}"
        );
    }
}

#[test]
fn a_comment_reads_nothing_outside_the_repository() {
    let root = folder(&[("outside.json", ANYTHING), ("repo/.git/HEAD", ""), ("repo/key.pem", ANYTHING)]);
    let outside = root.path().join("outside.json");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&outside, root.path().join("repo/link.json")).unwrap();
    for address in
        ["../outside.json", "link.json", "key.pem", &outside.display().to_string(), "file:///outside.json"]
    {
        fs::write(root.path().join("repo/a.yaml"), with_comment(address)).unwrap();
        let report = validate(&root, "repo/a.yaml", &["repo"]);
        assert_eq!((statuses(&report), report.summary.warnings), (vec![Status::Skipped], 1), "{address}");
    }
}

#[test]
fn a_folder_of_schemas_may_hold_stray_files_but_no_broken_schema() {
    let add = |name, text| {
        let (root, mut schemas) = (folder(&[(OVEN, ANYTHING), (name, text)]), Schemas::default());
        let added = add_schemas(&mut schemas, &[Source::Path(root.path().into())], &ReadOptions::default());
        added.map(|()| schemas.resource("example.org/v1", "Oven").is_some()).map_err(|error| error.code())
    };
    for (name, text) in [
        (".release.yaml", "version: {{ .Tag }}"),
        ("kustomization.yaml", "{apiVersion: kustomize.config.k8s.io/v1beta1, kind: Kustomization}"),
        ("package.json", r#"{"type": "module"}"#),
        ("values.schema.json", ANYTHING),
        ("example.org/sink_v1.json", "{}"),
        ("half.yaml", "{kind: Oven, spec: {}}"),
    ] {
        assert_eq!(add(name, text), Ok(true), "{name}");
    }
    assert_eq!(add("example.org/sink_v1.json", r#"{"type": "#), Err(Code::Syntax));
    assert_eq!(add("crd.yaml", "apiVersion: apiextensions.k8s.io/v1\nspec: ["), Err(Code::Syntax));
    assert_eq!(add("example.org/sink_v1.json", "[1]"), Err(Code::InvalidSchema));
    assert_eq!(add("example.org/sink_v1.json", ""), Err(Code::InvalidSchema));
}

#[test]
fn a_schema_made_of_a_crd_gives_the_servers_verdict() {
    let closed =
        |properties| json!({"type": "object", "properties": properties, "additionalProperties": false});
    let mut extra = closed(json!({"a": {"type": "string"}}));
    extra["x-kubernetes-preserve-unknown-fields"] = json!(true);
    let mut spec = closed(json!({
        "port": {"oneOf": [{"type": "string"}, {"type": "integer"}]},
        "mode": {"type": "string", "default": "bake", "pattern": r"^(?i)[[:alpha:]]+\z"},
        "time": {"type": "string", "format": "duration"},
        "extra": extra,
    }));
    spec["required"] = json!(["mode"]);
    spec["not"] =
        json!({"required": ["port"], "properties": {"port": {"enum": [0]}}, "additionalProperties": false});
    let mut status = closed(json!({"phase": {"type": "string"}}));
    status["required"] = json!(["phase"]);
    let metadata = closed(json!({"generateName": {"type": "string"}}));
    let schema =
        json!({"type": "object", "properties": {"metadata": metadata, "spec": spec, "status": status}});
    for body in [
        "spec: {port: 80, time: 1h30m, extra: {b: 1}}",
        "spec: {port: http, mode: Grill, time: null}",
        "status: {}",
    ] {
        assert_eq!(found(&schema, body), [""; 0], "{body}");
    }
    assert_eq!(found(&schema, "spec: {port: true}"), ["wrong-type spec.port"]);
    assert_eq!(found(&schema, "spec: {port: 0}"), ["forbidden spec"]);
    assert_eq!(found(&schema, "spce: {}"), ["unknown-field spce"]);
    let report = against(&schema, "spec: {convection: true}");
    assert!(report.resources[0].diagnostics[0].help.as_ref().unwrap().contains("newer than the catalogue"));
}

#[test]
fn a_kind_with_too_few_capitals_does_not_pass_in_silence() {
    let report = against(&json!({"type": "object", "description": "OVen bakes."}), "");
    assert_eq!(report.resources[0].diagnostics[0].help.as_deref(), Some("did you mean `OVen`?"));
    assert_eq!(found(&json!({"type": "object", "description": "oven bakes."}), ""), [""; 0]);
}

#[test]
fn a_plain_schema_is_checked_in_full() {
    let tree = json!({"properties": {"size": {"maximum": 9}, "next": {"$ref": "#/properties/spec"}}});
    let by_type = json!({"oneOf": [{"type": "string"}, {"type": "object", "required": ["a"], "minProperties": 1, "const": {"a": 1}}]});
    let conditional =
        json!({"if": {"required": ["a"]}, "then": {"required": ["b"]}, "else": {"required": ["c"]}});
    let keyed =
        json!({"patternProperties": {"^[0-9/]+$": {"type": "integer"}}, "additionalProperties": false});
    let merged = json!({"allOf": [{"properties": {"a": {}}}], "unevaluatedProperties": false});
    let tuple = json!({"type": "array", "prefixItems": [{"type": "string"}], "items": {"type": "integer"}});
    let anchored = json!({"$ref": "#size", "$defs": {"a": {"$anchor": "size", "minimum": 1}}});
    let closed = json!({"$ref": "#/$defs/closed"});
    let of_kubernetes = json!({"const": null, "type": "string", "nullable": true});
    for (spec, right, wrong, finding) in [
        (tree, "{next: {next: {size: 9}}}", "{next: {next: {size: 10}}}", "out-of-range spec.next.next.size"),
        (by_type, "a", "{a: 2}", "unsupported-value spec"),
        (conditional, "{c: 1}", "{a: 1}", "required spec.b"),
        (keyed.clone(), "{'0': 1}", "{'0/1': a}", r#"wrong-type spec["0/1"]"#),
        (keyed, "{}", "{a: 1}", "unknown-field spec.a"),
        (merged, "{a: 1}", "{b: 1}", "unknown-field spec.b"),
        (tuple, "[a, 1]", "[a, b]", "wrong-type spec[1]"),
        (anchored, "1", "0", "out-of-range spec"),
        (closed, "{size: 1}", "{sise: 1}", "unknown-field spec.sise"),
        (of_kubernetes, "null", "a", "unsupported-value spec"),
        (json!({"dependentRequired": {"a": ["b"]}}), "{b: 1}", "{a: 1}", "required spec.b"),
        (json!({"dependencies": {"a": {"required": ["b"]}}}), "{b: 1}", "{a: 1}", "required spec.b"),
        (json!({"items": [{"type": "string"}]}), "[a, 1]", "[1]", "wrong-type spec[0]"),
        (json!({"contains": {"const": 1}}), "[2, 1]", "[2]", "required spec"),
        (json!({"pattern": "^(?!x)"}), "a", "x", "invalid-value spec"),
        (json!({"type": ["string"], "pattern": "^[[:alpha:]]+$"}), "abc", "a1", "invalid-value spec"),
        (json!({"type": ["string"], "format": "duration"}), "1h30m", "soon", "invalid-value spec"),
        (json!({"type": ["integer"], "minimum": 1, "exclusiveMinimum": true}), "2", "1", "out-of-range spec"),
    ] {
        let closed = json!({"properties": {"size": {}}, "additionalProperties": false});
        let schema =
            json!({"properties": {"spec": spec}, "additionalProperties": false, "$defs": {"closed": closed}});
        assert_eq!(found(&schema, &format!("spec: {right}")), [""; 0], "{schema}");
        assert_eq!(found(&schema, &format!("spec: {wrong}")), [finding], "{schema}");
    }
}

#[test]
fn a_schema_that_is_nothing_but_a_loop_ends() {
    let schema = json!({"allOf": [{"$ref": "#"}], "properties": {"spec": {"const": 1}}});
    assert_eq!(found(&schema, "spec: 2"), ["unsupported-value spec"]);
}

#[test]
fn a_finding_of_the_full_check_has_its_line_and_no_secret() {
    let schema = json!({"properties": {"spec": {"properties": {"password": {"const": "a"}}}}});
    let report = against(&schema, "spec:\n  user: b\n  password: hunter22hunter22\n");
    assert_eq!(report.resources[0].diagnostics[0].line, Some(6));
    assert!(!serde_json::to_string(&report).unwrap().contains("hunter22"));
}

fn objects(kinds: &[&str]) -> String {
    let object = |(index, kind)| {
        format!("{{apiVersion: example.org/v1, kind: {kind}, metadata: {{name: a{index}}}}}\n")
    };
    kinds.iter().enumerate().map(object).collect::<Vec<_>>().join("---\n")
}

#[test]
fn kinds_with_no_schema_make_one_note() {
    let text = objects(&["Oven", "Oven", "Sink", "Table", "Chair", "Lamp"]);
    let names = "there is no schema for `Oven` in `example.org/v1`, `Sink` in `example.org/v1`, \
        `Table` in `example.org/v1` and 2 more kinds, so 6 objects";
    let (schemas, report) = (Schemas::default(), check(&text));
    let loaded = load(&*text, &LoadOptions::default(), &schemas);
    let manifests = loaded.clone().into_manifests().unwrap();
    let stored = Validator::new(&schemas, &ValidateOptions::default()).as_stored(loaded);
    let diff = diff_manifests(&manifests, &manifests, &schemas, &DiffOptions::default());
    let hashes = fingerprints(&manifests, None, &schemas, &FingerprintOptions::default()).unwrap();
    let of_hashes = hashes.resources.iter().flat_map(|row| &row.diagnostics).chain(&hashes.notes);
    assert_eq!(report.summary.skipped, 6);
    for found in [
        report.diagnostics().collect(),
        stored.diagnostics().collect(),
        diff.diagnostics().collect(),
        Vec::from_iter(of_hashes),
    ] {
        let [note] = found[..] else { panic!("{found:?}") };
        assert!(note.message.starts_with(names), "{note}");
        assert!(note.help.as_ref().unwrap().contains("--catalog datreeio/CRDs-catalog"));
    }
}

#[test]
fn after_a_catalogue_the_note_suggests_a_cluster_and_a_misspelling_keeps_its_line() {
    let root = folder(&[(OVEN, ANYTHING), ("a.yaml", &objects(&["Oven", "Ovenn", "Ovenn", "Table"]))]);
    let report = validate(&root, "a.yaml", &[""]);
    let [misspelt, summary] = Vec::from_iter(report.diagnostics())[..] else { panic!("{report:?}") };
    assert_eq!((misspelt.line, misspelt.help.as_deref()), (Some(3), Some("did you mean `Oven`?")));
    assert!(summary.message.contains("3 objects") && summary.help.as_ref().unwrap().contains("schemas pull"));
}
