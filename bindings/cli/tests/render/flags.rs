use serde_json::{Value, json};

use crate::folder::{Folder, LOGIN, XR, composition, step, template, with_login};

fn kinds(documents: &[Value]) -> String {
    documents.iter().map(|document| document["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

#[test]
fn the_example_renders_with_the_flags_of_crossplane() {
    let folder = Folder::new();
    let plain = folder.example("");
    assert_eq!(
        (&*kinds(&plain.documents()), &*plain.err),
        ("WebApp Deployment Service ConfigMap ConfigMap", "")
    );
    assert!(plain.out.starts_with("---\n"));

    let full = folder.example("-xrc -o example/observed.yaml --xrd=example/xrd.yaml --include-connection-xr");
    let (xr, kinds) = (full.of_kind("WebApp"), kinds(&full.documents()));
    assert_eq!((&xr["spec"]["replicas"], &xr["status"]["address"]), (&json!(2), &json!("10.96.0.17")));
    assert!(kinds.starts_with("WebApp Connection ") && kinds.ends_with(" Result Context"), "{kinds}");

    assert!(plain.of_kind("Service")["metadata"]["name"].is_string());
    assert!(folder.example("--profile classic").of_kind("Service")["metadata"]["name"].is_null());
    let ignoring = folder.example("--crossplane-version v2.3.0 --max-concurrency=8");
    assert_eq!(ignoring.ends(0, "`--max-concurrency` is ignored").out, plain.out);
}

#[test]
fn a_value_of_the_context_beats_a_file() {
    let folder = Folder::new();
    folder
        .compose(step("function-auto-ready", Value::Null))
        .write("a.yaml", "from: file")
        .write("b.json", "7");
    let run = folder.render(
        r#"-c --context-values a={"x":1,"y":[2]},c=text --context-files a=a.yaml;b=b.json --context-files d=a.yaml"#,
    );
    let expected = json!({"a": {"x": 1, "y": [2]}, "b": 7, "c": "text", "d": {"from": "file"}});
    assert_eq!(run.of_kind("Context")["fields"], expected);
    folder.render("--context-values a").ends(2, "takes a name, `=` and a value");
    folder.render("--context-values a=[").ends(2, "`a` is neither YAML nor JSON");
    folder.render("--context-files a=absent.yaml").ends(2, "absent.yaml");
}

#[test]
fn folders_are_read_as_crossplane_reads_them() {
    let folder = Folder::new();
    let fields = "data:\n  names: '{{ range .requiredResources.all.items }}{{ .resource.metadata.name }}{{ end }}'\n  \
                  type: {{ .requiredSchemas.map.openapiV3.type }}";
    let mut step = template("v1", "ConfigMap", fields);
    step["requirements"] = json!({
        "requiredResources": [{"requirementName": "all", "apiVersion": "v1", "kind": "Pod", "matchLabels": {"a": "b"}}],
        "requiredSchemas": [{"requirementName": "map", "apiVersion": "v1", "kind": "Pod"}],
    });
    folder.compose(step).write("empty.yaml", "").write("none/a.json", "{}");
    for (file, name) in [
        ("in/a.yaml", "a"),
        ("in/b.yml", "b"),
        ("in/x.json", "x"),
        ("in/sub/y.yaml", "y"),
        ("c.yaml", "c"),
        ("d.yaml", "d"),
    ] {
        folder.write(
            file,
            json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name, "labels": {"a": "b"}}}),
        );
    }
    let pod = json!({"type": "object", "x-kubernetes-group-version-kind": [{"group": "", "version": "v1", "kind": "Pod"}]});
    folder.write("api/core/v1.json", json!({"openapi": "3.0.0", "components": {"schemas": {"Pod": pod}}}));

    let run =
        folder.render("empty.yaml -e in,c.yaml --extra-resources d.yaml -e empty.yaml -o empty.yaml -s api");
    assert_eq!(run.of_kind("ConfigMap")["data"], json!({"names": "abcd", "type": "object"}));
    folder.render("-o none").ends(2, "no `.yaml` or `.yml` file");
    folder.render("-s example").ends(2, "no `.json` file");
}

#[test]
fn the_exit_status_tells_bad_input_from_a_job_not_done() {
    let folder = Folder::new();
    folder.compose(step("function-kcl", Value::Null));
    folder.write("two.yaml", format!("{XR}\n---\n{XR}")).write("empty.yaml", "").write("broken.yaml", "a: [");
    for (arguments, status, words) in [
        ("xr.yaml composition.yaml", 1, "`--function NAME=HOST:PORT`"),
        ("xr.yaml example/composition.yaml", 1, "compositeTypeRef: {apiVersion"),
        ("xr.yaml", 1, "there is no Composition"),
        ("two.yaml composition.yaml", 1, "expected one XR, and found 2 objects"),
        ("xr.yaml empty.yaml", 1, "expected a Composition, and found none"),
        ("xr.yaml composition.yaml --xrd xr.yaml", 1, "expected an XRD"),
        ("xr.yaml composition.yaml -e broken.yaml", 1, "broken.yaml:1"),
        ("xr.yaml absent.yaml", 2, "no such file"),
        ("- -", 2, "`-` is given twice"),
        ("App:example.com/v1:web:shop", 2, "`--kube-context`"),
        ("xr.yaml composition.yaml --function function-kcl=no-port", 2, "`HOST:PORT`"),
        ("xr.yaml composition.yaml --now tomorrow", 2, "expected `now`"),
    ] {
        assert_eq!(folder.run(arguments).ends(status, words).out, "");
    }
}

#[test]
fn a_failure_shows_its_line_and_the_trace_so_far() {
    let folder = Folder::new();
    let text = std::fs::read_to_string(folder.path("example/composition.yaml")).unwrap();
    folder.write("example/composition.yaml", text.replace("ToCompositeFieldPath", "Sideways"));
    let line = text.lines().position(|line| line.contains("ToCompositeFieldPath")).unwrap() + 1;
    let run = folder.example("--trace").ends(1, "pipeline step \"network\" returned a fatal result");
    let run =
        run.ends(1, &format!("{line} |         - {{type: Sideways")).ends(1, "added resource deployment");
    assert_eq!(run.out, "");
}

#[test]
fn validation_names_the_resource_and_still_prints() {
    let folder = Folder::new();
    folder.example("--validate --xrd example/xrd.yaml").ends(0, "5 objects: 5 valid");
    folder.compose(with_login(template("v1", "ConfigMap", "dato: {}"))).write("login.yaml", LOGIN);
    let run = folder.render("--validate --kubernetes-version 1.32 --function-credentials login.yaml");
    assert!(run.ends(1, "in the composed resource `it`: unknown field `dato`").out.contains("dato"));

    folder.compose(template("platform.example.com/v1", "WebApp", "spec: {image: a, replicas: 0}"));
    folder.render("--validate").ends(0, "2 skipped");
    folder.render("--validate --schema example/xrd.yaml").ends(1, "spec.replicas");
}

#[test]
fn nested_xrs_are_rendered_to_a_limit() {
    let folder = Folder::new();
    folder.compose(template("example.com/v1", "Database", ""));
    folder.write("apis/db/composition.yaml", composition("Database", template("v1", "ConfigMap", "")));
    folder.write("apis/db/example.yaml", XR);
    assert_eq!(kinds(&folder.render("").documents()), "App Database");
    assert_eq!(kinds(&folder.render("--compositions apis").documents()), "App Database ConfigMap");
    folder.render("--compositions apis --max-depth 0").ends(1, "limit of 0 levels");
}

#[test]
fn templates_are_read_only_from_a_named_folder() {
    let folder = Folder::new();
    let text =
        template("v1", "ConfigMap", "data: {year: '{{ now | date \"2006\" }}', id: x{{ randAlpha 12 }}}");
    folder.write("templates/sub/map.yaml", text["input"]["inline"]["template"].as_str().unwrap());
    folder.compose(step(
        "function-go-templating",
        json!({"source": "FileSystem", "fileSystem": {"dirPath": "/templates"}}),
    ));
    folder.render("").ends(1, "`--templates /templates=templates`");

    let data = |flags| folder.render(flags).of_kind("ConfigMap")["data"].clone();
    let (first, other) =
        (data("--templates templates"), data("--templates templates --seed 1 --now 2031-05-01T00:00:00Z"));
    assert_eq!(data("--templates /templates=templates"), first);
    assert_eq!((&first["year"], &other["year"]), (&json!("2024"), &json!("2031")));
    assert_ne!(first["id"], other["id"]);
}
