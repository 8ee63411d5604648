//! Compositions of the mode `Resources`.

use serde_json::json;

use crate::folder::Folder;

const XR: &str = "{apiVersion: example.com/v1, kind: App, metadata: {name: shop}, spec: {size: 2, tags: {a: xr}, zones: [b]}}";
const COMPOSITION: &str = "\
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: {name: app}
spec:
  compositeTypeRef: {apiVersion: example.com/v1, kind: App}
  environment:
    defaultData: {tier: free}
    environmentConfigs:
    - ref: {name: site}
    patches:
    - {fromFieldPath: metadata.name, toFieldPath: owner, transforms: [{string: {convert: ToUpper}}]}
  patchSets:
  - name: common
    patches:
    - {fromFieldPath: spec.tags, policy: {mergeOptions: {keepMapValues: true}}}
  resources:
  - base: {apiVersion: example.com/v1, kind: Disk, spec: {tags: {a: base}, zones: [a]}}
    patches:
    - {type: PatchSet, patchSetName: common}
    - {fromFieldPath: spec.zones, policy: {mergeOptions: {appendSlice: true}}}
    - fromFieldPath: spec.size
      transforms: [{type: math, math: {multiply: 10}}, {type: string, string: {fmt: '%vGi'}}]
    - fromFieldPath: metadata.name
      toFieldPath: spec.class
      transforms: [{type: match, match: {patterns: [{literal: shop, result: fast}]}}]
    - type: CombineFromEnvironment
      toFieldPath: spec.site
      combine:
        strategy: string
        variables: [{fromFieldPath: region}, {fromFieldPath: tier}, {fromFieldPath: owner}]
        string: {fmt: '%s %s %s'}
    connectionDetails: [{name: port, value: '80'}, {fromConnectionSecretKey: user}]
    readinessChecks: [{type: MatchCondition, matchCondition: {type: Synced}}]
";
const SITE: &str = "{apiVersion: apiextensions.crossplane.io/v1beta1, kind: EnvironmentConfig, metadata: {name: site}, data: {region: eu}}";
const DISK: &str = "\
apiVersion: example.com/v1
kind: Disk
metadata: {name: disk, annotations: {crossplane.io/composition-resource-name: resource-0}}
status: {conditions: [{type: Synced, status: 'True'}]}
";

fn folder(composition: &str) -> Folder {
    let folder = Folder::new();
    folder.write("xr.yaml", XR).write("site.yaml", SITE).write("composition.yaml", composition);
    folder
}

#[test]
fn it_renders_as_its_conversion_does() {
    let expected = json!({"tags": {"a": "base"}, "zones": ["a", "b"], "size": "20Gi", "class": "fast", "site": "eu free SHOP"});
    for text in [COMPOSITION.to_owned(), format!("{COMPOSITION}  mode: Resources\n")] {
        let run = folder(&text).render("-e site.yaml");
        assert_eq!((&run.of_kind("Disk")["spec"], &*run.err), (&expected, ""));
    }
}

#[test]
fn an_observed_resource_gives_readiness_and_connection_details() {
    let run = folder(COMPOSITION)
        .write("disk.yaml", DISK)
        .render("-e site.yaml -o disk.yaml --include-connection-xr");
    let xr = run.of_kind("App");
    let ready = xr["status"]["conditions"].as_array().unwrap().iter().find(|it| it["type"] == "Ready");
    assert_eq!(ready.unwrap()["status"], "True");
    assert!(run.of_kind("Connection").to_string().contains(r#""port":"80""#), "{}", run.out);
}

#[test]
fn a_patch_writes_into_null_metadata() {
    let resource =
        "{base: {apiVersion: v1, kind: Service, metadata: null}, patches: [{fromFieldPath: metadata.name}]}";
    let run = folder(&format!("{COMPOSITION}  - {resource}\n")).render("-e site.yaml");
    assert_eq!(run.of_kind("Service")["metadata"]["name"], "shop");
}

#[test]
fn its_functions_need_not_be_listed() {
    let other =
        "{apiVersion: pkg.crossplane.io/v1, kind: Function, metadata: {name: other}, spec: {package: other}}";
    let run = folder(COMPOSITION).write("functions.yaml", other).render("functions.yaml -e site.yaml");
    assert_eq!(run.of_kind("Disk")["spec"]["size"], "20Gi");
}

#[test]
fn findings_are_at_the_lines_as_written() {
    for (old, new, status, words) in [
        ("patchSetName: common", "patchSetName: comon", 1, "no patch set"),
        ("toFieldPath: spec.class", "toFieldPath: spec..class", 1, "error"),
        ("convert: ToUpper", "convert: Up", 1, "expected one of"),
        ("keepMapValues: true", "keepMapValues: 1", 1, "mergeOptions"),
        ("ref: {name: site}", "ref: {name: 1}", 1, "expected a string"),
        ("toFieldPath: spec.class", "toFieldPth: spec.class", 0, "did you mean `toFieldPath`"),
        ("'%s %s %s'", "'%s %s %02d'", 0, "`convert` to `int64`"),
        ("spec.zones, policy: {", "spec.none, policy: {fromFieldPath: Required, ", 0, "not created yet"),
    ] {
        let line = COMPOSITION.lines().position(|line| line.contains(old)).unwrap() + 1;
        let run = folder(&COMPOSITION.replace(old, new)).render("-e site.yaml");
        run.ends(status, words).ends(status, &format!("composition.yaml:{line}:"));
    }
    folder(&format!("{COMPOSITION}  mode: Other\n")).render("").ends(1, "expected `Pipeline` or `Resources`");
}
