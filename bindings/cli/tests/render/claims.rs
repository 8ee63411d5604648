//! A claim in place of the XR.

use serde_json::{Value, json};

use crate::folder::{Folder, composition, template};

const CLAIM: &str = "\
apiVersion: example.com/v1
kind: App
metadata:
  name: shop
  namespace: web
  labels: {team: a, app.kubernetes.io/name: shop}
  annotations: {crossplane.io/external-name: outside, a.k8s.io/b: c}
spec:
  size: 2
  compositeDeletePolicy: Foreground
  compositionRevisionRef: {name: old}
  writeConnectionSecretToRef: {name: mine}
";
const XRD: &str = "\
apiVersion: apiextensions.crossplane.io/v1
kind: CompositeResourceDefinition
metadata: {name: platforms.example.com}
spec:
  group: example.com
  names: {kind: Platform, plural: platforms}
  claimNames: {kind: App, plural: apps}
  versions:
  - {name: v1beta1, served: true, referenceable: false, schema: {openAPIV3Schema: {type: object}}}
  - name: v1
    served: true
    referenceable: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, properties: {size: {type: integer}, tier: {type: string, default: free}}}
";

/// Its Composition copies the XR into a resource of the kind `Seen`.
fn folder(kind: &str, claim: &str) -> Folder {
    let folder = Folder::new();
    let step = template("example.com/v1", "Seen", "xr: {{ toJson .observed.composite.resource }}");
    folder.write("xr.yaml", claim).write("xrd.yaml", XRD).write("composition.yaml", composition(kind, step));
    folder
}

fn seen(folder: &Folder, flags: &str) -> Value {
    folder.render(flags).of_kind("Seen")["xr"].clone()
}

#[test]
fn a_claim_gives_its_xr() {
    let folder = folder("Platform", CLAIM);
    let xr = seen(&folder, "--xrd xrd.yaml --profile classic");
    let name = xr["metadata"]["name"].as_str().unwrap();
    assert_eq!(name.strip_prefix("shop-").map(str::len), Some(5));
    let labels =
        json!({"team": "a", "crossplane.io/claim-name": "shop", "crossplane.io/claim-namespace": "web"});
    let annotations = json!({"crossplane.io/external-name": "outside"});
    let claim = json!({"apiVersion": "example.com/v1", "kind": "App", "name": "shop", "namespace": "web"});
    let expected = json!({
        "apiVersion": "example.com/v1",
        "kind": "Platform",
        "metadata": {"name": name, "generateName": "shop-", "labels": labels, "annotations": annotations},
        "spec": {"size": 2, "tier": "free", "claimRef": claim},
    });
    assert_eq!(xr, expected);

    let run = folder.render("--xrd xrd.yaml");
    let labels = &run.of_kind("Seen")["metadata"]["labels"];
    assert_eq!([&labels["crossplane.io/composite"], &labels["crossplane.io/claim-name"]], [name, "shop"]);
    assert_eq!(run.err, "");
}

#[test]
fn the_xr_has_the_referenceable_version() {
    let folder = folder("Platform", &CLAIM.replace("com/v1", "com/v1beta1"));
    assert_eq!(seen(&folder, "--xrd xrd.yaml")["apiVersion"], "example.com/v1");
    folder.write("xr.yaml", CLAIM.replace("com/v1", "com/v9"));
    folder.render("--xrd xrd.yaml").ends(1, "example.com/v9");
}

#[test]
fn a_bound_claim_names_its_xr_and_may_pin_its_revision() {
    let bound = "resourceRef: {apiVersion: example.com/v1, kind: Platform, name: shop-abcde}";
    let xr = seen(&folder("Platform", &format!("{CLAIM}  {bound}\n  compositionUpdatePolicy: Manual\n")), "");
    assert_eq!(
        [&xr["metadata"]["name"], &xr["spec"]["compositionRevisionRef"]["name"]],
        ["shop-abcde", "old"]
    );
    assert!(xr["spec"]["resourceRef"].is_null());
}

#[test]
fn with_no_xrd_the_kind_or_the_selection_tells() {
    for (kind, more) in
        [("XApp", ""), ("CompositeApp", ""), ("Platform", "  compositionRef: {name: platform}\n")]
    {
        let run = folder(kind, &format!("{CLAIM}{more}")).render("").ends(0, "treated as a claim");
        let xr = &run.of_kind("Seen")["xr"];
        assert_eq!([&xr["kind"], &xr["spec"]["compositionRef"]["name"]], [kind, &kind.to_lowercase()]);
    }
    folder("Platform", CLAIM).render("").ends(1, "this is for `Platform`");
    folder("XApp", &format!("{CLAIM}  crossplane: {{}}\n")).render("").ends(1, "this is for `XApp`");
}

#[test]
fn findings_are_at_the_lines_of_the_claim() {
    let folder = folder("Platform", CLAIM);
    folder.render("--xrd xrd.yaml --validate").ends(0, "");
    folder.write("xr.yaml", CLAIM.replace("size: 2", "size: big"));
    folder.render("--xrd xrd.yaml --validate").ends(1, "xr.yaml:9:");
    folder.write("xr.yaml", CLAIM.replace("spec:", "spec:\n  resourceRef: 1"));
    folder.render("--xrd xrd.yaml --validate").ends(1, "spec.resourceRef");
    folder.write("xr.yaml", "apiVersion: example.com/v1\nkind: App\nmetadata: {name: shop}\nspec: 1\n");
    folder.render("--xrd xrd.yaml").ends(1, "xr.yaml:4:");
}

#[test]
fn the_xrd_may_be_in_the_file_of_the_composition() {
    let folder = folder("Platform", CLAIM);
    let composition = std::fs::read_to_string(folder.path("composition.yaml")).unwrap();
    folder.write("composition.yaml", format!("{XRD}---\n{composition}"));
    assert_eq!(seen(&folder, "")["spec"]["tier"], "free");
}
