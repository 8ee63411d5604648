//! Runs the built command as a user would.

mod catalogs;
mod comparing;
mod editing;
mod everyday;
mod explaining;
mod large_schemas;
mod masking;
#[cfg(target_os = "linux")]
mod memory;
mod pipelines;
mod repositories;
mod settings;
mod since;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}{}", self.out, self.err))
    }

    fn column(&self, field: &str) -> Value {
        self.json()["resources"].as_array().unwrap().iter().map(|row| row[field].clone()).collect()
    }
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kmanifest"));
    command.args(arguments.split(' ')).current_dir(kmanifest_testkit::repository());
    command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    piped(&mut command);
    command
}

fn piped(command: &mut Command) -> &mut Command {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped())
}

fn finish(command: &mut Command, input: &str) -> Run {
    let mut child = command.spawn().unwrap();
    // A command that refuses its arguments never reads its input.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn run(arguments: &str, input: &str) -> Run {
    finish(&mut command(arguments), input)
}

#[test]
fn the_example_is_valid() {
    let run = run("validate examples/shop", "");
    assert_eq!((run.status, &*run.out, &*run.err), (0, "5 objects: 5 valid, 0 invalid, 0 skipped\n", ""));
}

#[test]
fn findings_show_their_place_and_source_but_no_secret() {
    let text = run("validate examples/broken", "");
    let expected = "\
error[unknown-field]: unknown field `readynessProbe`
  --> examples/broken/storefront.yaml:28:9
28 |         readynessProbe:
   |         ^^^^^^^^^^^^^^
   = at: spec.template.spec.containers[0].readynessProbe of Deployment shop/storefront
   = help: did you mean `readinessProbe`?
";
    assert!(text.out.contains(expected) && text.out.contains("20 |   password: *******"), "{}", text.out);
    let json = run("validate examples/broken -o json", "");
    assert_eq!(json.column("status"), json!(["invalid", "invalid", "invalid", "invalid"]));
    assert_eq!(json.column("name"), json!(["storefront", "database", "storefront", null]));
    assert_eq!((text.status, json.status), (1, 1));
    assert!(!(text.out + &json.out).contains("20240517"));
}

#[test]
fn every_output_format_has_the_findings_and_the_exit_status() {
    for (format, mark) in
        [("sarif", r#""ruleId": "unknown-field""#), ("junit", "<failure "), ("github", "::error ")]
    {
        let run = run(&format!("validate examples/broken -o {format}"), "");
        assert!(run.status == 1 && run.out.contains(mark) && run.err.is_empty(), "{}{}", run.out, run.err);
    }
}

#[test]
fn an_update_is_checked_against_old_objects_and_warnings_can_be_silenced() {
    let secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: database, namespace: shop}, type: example.com/a}";
    assert_eq!(run("validate -", secret).status, 0);
    let update = run("validate - --old examples/live.yaml", secret);
    assert!(update.status == 1 && update.out.contains("error[immutable]"), "{}", update.out);

    let twice = format!("{secret}\n---\n{secret}");
    assert!(run("validate -", &twice).out.contains("duplicate-object"));
    assert!(
        !run("validate - --silence deprecated-api,duplicate-object", &twice).out.contains("duplicate-object")
    );
    assert_eq!(run("validate - --silence nonsense", "").status, 2);
}

#[test]
fn admission_takes_its_objects_from_the_input_and_from_the_existing_ones() {
    let pod = |namespace| {
        let spec = "{hostPID: true, containers: [{name: app, image: 'nginx:1'}]}";
        format!("{{apiVersion: v1, kind: Pod, metadata: {{name: p, namespace: {namespace}}}, spec: {spec}}}")
    };
    for source in ["--existing tests/admission/cluster.yaml", "tests/admission/cluster.yaml"] {
        let out = |namespace| run(&format!("validate - {source}"), &pod(namespace)).out;
        assert!(out("baseline").contains("error[pod-security]"), "{}", out("baseline"));
        assert!(out("registry").contains("the image of app is from elsewhere"), "{}", out("registry"));
    }
    let statuses =
        ["validate -", "validate - --pod-security baseline"].map(|it| run(it, &pod("other")).status);
    assert_eq!(statuses, [0, 1]);

    let stored = |namespace| {
        run("load - --as-stored --existing tests/admission/cluster.yaml -o json", &pod(namespace))
    };
    assert_eq!(stored("bounds").json()[0]["spec"]["containers"][0]["resources"]["limits"]["cpu"], "500m");
    assert_eq!(stored("baseline").status, 1);
}

#[test]
fn colour_follows_the_environment_and_the_flag() {
    let is_coloured = |arguments, variables: &[(&str, &str)]| {
        finish(command(arguments).envs(variables.iter().copied()), "").out.contains('\u{1b}')
    };
    assert!(!is_coloured("validate examples/broken", &[]));
    assert!(is_coloured("validate examples/broken", &[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured("validate examples/broken", &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
    assert!(is_coloured("validate examples/broken --color always", &[]));
}

#[test]
fn a_job_that_cannot_be_done_exits_with_2() {
    for (arguments, cause) in [
        ("validate absent.yaml examples/shop", "no such file"),
        ("validate examples/shop --kubernetes-version 1.12", "1.34"),
        ("validate examples/shop --schema examples/shop", "invalid-schema"),
        ("diff examples/shop --live absent.yaml", "no such file"),
        ("diff - --live -", "only once"),
        ("diff examples/shop --live examples/live.yaml --no-validate", "cannot be used with"),
        (
            "render examples/composition/xr.yaml examples/composition/composition.yaml -o json",
            "observed resources",
        ),
        ("diff examples/shop --live - --ignore a[", "not a path"),
        ("redact examples/shop --hash", "--key-file"),
        ("load --frobnicate", "--frobnicate"),
    ] {
        let run = run(arguments, "");
        assert_eq!(run.status, 2, "{arguments}");
        assert!((run.out + &run.err).contains(cause), "{arguments}");
    }
}

#[test]
fn load_prints_what_loaded_and_reports_the_rest() {
    let partly = run("load - -n web --label team=a -o json", "apiVersion: v1\nkind: Pod\n---\n[");
    let metadata = json!({"labels": {"team": "a"}, "namespace": "web"});
    assert_eq!(
        (partly.status, partly.json()),
        (1, json!([{"apiVersion": "v1", "kind": "Pod", "metadata": metadata}]))
    );
    assert!(partly.err.contains("<stdin>:4:"), "{}", partly.err);
    let made = run("load --api-version v1 --kind Namespace --name shop -n other", "");
    assert_eq!(made.out, "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n");
}

#[test]
fn redact_masks_or_hashes() {
    let masked = run("redact examples/live.yaml --path ConfigMap:data.currency", "").out;
    assert!(
        masked.contains("password: \"*******\"")
            && !masked.contains("example-only")
            && !masked.contains("EUR")
    );
    let key = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&key, "a key\n").unwrap();
    let hashed =
        |path| run(&format!("redact {path} -o json --hash --key-file {}", key.path().display()), "").json();
    let (desired, live) =
        (&hashed("examples/shop")[2]["stringData"], &hashed("examples/live.yaml")[2]["data"]);
    assert_eq!(desired["username"], live["username"]);
    assert_ne!(desired["password"], live["password"]);
}

#[test]
fn merge_sends_a_patch_to_the_object_that_it_names() {
    let merged = run("merge examples/shop examples/production.patch.yaml -o json", "").json();
    assert_eq!(merged[3]["spec"]["replicas"], 6);
    assert_eq!(merged[3]["spec"]["template"]["spec"]["containers"][0]["env"][0]["name"], "DATABASE_PASSWORD");
    assert_eq!(merged[4]["spec"].get("replicas"), None);
    let operations = r#"[{"op": "add", "path": "/metadata/labels", "value": {"a": "b"}}]"#;
    let patched = run("merge examples/shop/00-namespace.yaml - --type json -o json", operations);
    assert_eq!(patched.json()[0]["metadata"]["labels"], json!({"a": "b"}));
    for (patch, place) in [
        ("kind: Job", "<stdin>:1:1"),
        ("kind: Service\napiVersion: null", "without `apiVersion`"),
        ("metadata: {labels: {team: shop}}", "`--all`"),
        ("kind: Service\nspec:\n  $patch: shuffle", "<stdin>:3:"),
    ] {
        let refused = run("merge examples/shop -", patch);
        assert_eq!((refused.status, &*refused.out), (1, ""));
        assert!(refused.err.contains(place), "{}", refused.err);
    }
    let labelled = run("merge examples/shop - --all -o json", "metadata: {labels: {team: shop}}").json();
    assert!((0..5).all(|row| labelled[row]["metadata"]["labels"]["team"] == "shop"), "{labelled}");
}

#[test]
fn diff_finds_the_drift_and_masks_the_secret() {
    let diff = |options: &str| run(&format!("diff examples/shop --live examples/live.yaml {options}"), "");
    assert_eq!(
        diff("-o json").column("status"),
        json!(["unchanged", "unchanged", "changed", "changed", "unchanged"])
    );
    for format in ["-o text", "-o unified", "-o json"] {
        let run = diff(format);
        assert_eq!(run.status, 1);
        assert!(
            run.out.contains("1.4.1-hotfix")
                && !run.out.contains("-password")
                && !run.out.contains("ZXhhbXBsZS")
        );
    }
    assert!(diff("--show-secrets").out.contains("example-only-password"));
    let paths = diff("-o json").column("changes");
    let changes = paths.as_array().unwrap().iter().flat_map(|changes| changes.as_array().unwrap());
    let ignores: Vec<_> =
        changes.map(|change| format!("--ignore {}", change["path"].as_str().unwrap())).collect();
    assert_eq!(diff(&ignores.join(" ")).status, 0);
    let shrunk = run("diff examples/shop/config.yaml --old examples/shop -o json", "");
    assert_eq!(shrunk.column("status"), json!(["unchanged", "unchanged", "removed", "removed", "removed"]));
}

#[test]
fn diff_with_files_gives_the_namespace_to_objects_that_name_none() {
    let desired = "apiVersion: v1\nkind: Secret\nmetadata: {name: database}\n";
    let status = |namespace| {
        run(&format!("diff - --live examples/live.yaml -o json -n {namespace}"), desired).column("status")
    };
    assert_eq!([status("shop"), status("other")], [json!(["unchanged"]), json!(["missing"])]);
}

#[test]
fn fingerprints_differ_where_objects_have_drifted() {
    let fingerprints = |options: &str| {
        run(&format!("fingerprint examples/shop --unkeyed -o json{options}"), "").column("fingerprint")
    };
    let (wanted, found) = (fingerprints(""), fingerprints(" --live examples/live.yaml"));
    assert_eq!(
        (0..5).map(|row| wanted[row] == found[row]).collect::<Vec<_>>(),
        [true, true, false, false, true]
    );
    assert_eq!(fingerprints(" --terraform")[0].as_str().unwrap().len(), 64);

    let keyless = run("fingerprint examples/shop", "");
    assert_eq!((keyless.status, keyless.out.matches("v1:").count()), (1, 4));
    assert!(
        keyless.out.contains("failed  Secret ") && keyless.err.contains("`--unkeyed`"),
        "{}",
        keyless.err
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut child = command("load -").spawn().unwrap();
    drop(child.stdout.take());
    child
        .stdin
        .take()
        .unwrap()
        .write_all("---\napiVersion: v1\nkind: Pod\n".repeat(5000).as_bytes())
        .unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
}

/// In a `console` block, `$ ` starts a command and `...` stands for any lines of its output.
#[cfg(unix)]
#[test]
fn console_examples_in_the_docs_print_what_they_show() {
    let program_folder = std::path::Path::new(env!("CARGO_BIN_EXE_kmanifest")).parent().unwrap();
    let Some(builders) = repositories::builders() else { return };
    let path = format!("{}:{builders}:{}", program_folder.display(), std::env::var("PATH").unwrap());
    let blocks = kmanifest_testkit::docs::blocks("console");
    assert!(!blocks.is_empty());
    for (page, block) in blocks {
        for example in format!("\n{block}").split("\n$ ").skip(1) {
            let (line, shown) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("({line}) 2>&1")]).env("PATH", &path).env("NO_COLOR", "1");
            let printed = shell.current_dir(kmanifest_testkit::repository()).output().unwrap().stdout;
            let printed = String::from_utf8(printed).unwrap();
            let matches = match shown.contains("...") {
                true => shown
                    .split("...")
                    .map(str::trim)
                    .try_fold(&*printed, |rest, part| Some(rest.split_once(part)?.1))
                    .is_some(),
                false => shown.trim() == printed.trim(),
            };
            assert!(matches, "{page}: `{line}` printed\n{printed}");
        }
    }
}

#[test]
fn every_command_has_examples_in_its_help() {
    for name in
        ["load", "validate", "redact", "merge", "diff", "fingerprint", "apply", "wait", "delete", "get"]
    {
        let help = run(&format!("{name} --help"), "").out;
        assert!(help.split("Examples:").nth(1).unwrap().contains(&format!("kmanifest {name} ")), "{name}");
    }
}

#[test]
fn import_and_schemas_pull_read_a_real_cluster() {
    let plane = kmanifest_testkit::control_plane::ControlPlane::start().unwrap();
    let there = |arguments: &str, input: &str| {
        finish(command(arguments).arg("--kubeconfig").arg(plane.kubeconfig()), input)
    };
    let secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {password: aHVudGVyMg==}}";
    assert_eq!(there("apply -", &format!("---\n{secret}")).status, 0);

    let keyless = there("import v1//Secret//db v1//Namespace//default -o json", "");
    assert_eq!((keyless.status, keyless.column("status")), (1, json!(["failed", "imported"])));
    let rows = there("import v1//Secret//db v1//Secret//absent --unkeyed -o json", "");
    assert_eq!((rows.status, rows.column("status")), (1, json!(["imported", "failed"])));
    assert_eq!(rows.column("record")[0]["format"], 1);
    assert_eq!(rows.column("manifest")[0]["data"]["password"], "*******");
    let manifests = there("import v1//Secret//db//default --show-secrets", "");
    assert_eq!(there("apply - -o json", &manifests.out).column("status"), json!(["unchanged"]));
    assert_eq!(there("import v1/Secret/db", "").status, 2);

    let pulled = there("schemas pull", "");
    assert_eq!((pulled.status, &pulled.json()["kmanifestSchemas"]), (0, &json!(2)));
    assert_eq!(run("validate examples/shop --schema -", &pulled.out).status, 0);
}

#[test]
fn a_definition_counts_at_the_end_of_a_long_pipe() {
    let example = |name| std::fs::read_to_string(kmanifest_testkit::repository().join(name)).unwrap();
    let filler = format!("---\n# {}\n", "-".repeat(5 << 20));
    let stream = example("examples/composition/xr.yaml")
        + &filler
        + "---\n"
        + &example("examples/composition/xrd.yaml");
    let mut without_disk = command("validate - -o json");
    without_disk.env("TMPDIR", "absent");
    for run in [run("validate - -o json", &stream), finish(&mut without_disk, &stream)] {
        assert_eq!(run.column("status"), json!(["valid", "valid"]));
    }
}

#[test]
fn a_list_of_patches_stands_for_its_items() {
    let patches = "apiVersion: v1\nkind: List\nitems:
- {kind: Service, metadata: {name: storefront, namespace: shop}, spec: {type: NodePort}}
- {kind: Deployment, metadata: {name: storefront}, spec: {replicas: 7}}\n";
    let merged = run("merge examples/shop/storefront.yaml - -o json", patches).json();
    assert_eq!((&merged[0]["spec"]["replicas"], &merged[1]["spec"]["type"]), (&json!(7), &json!("NodePort")));
    let astray = run("merge examples/shop/storefront.yaml -", &patches.replace("shop", "other"));
    assert!(astray.status == 1 && astray.err.contains("<stdin>:4:"), "{}", astray.err);
}
