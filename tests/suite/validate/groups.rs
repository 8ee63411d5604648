//! API versions that no cluster can have.

use kmanifest::schema::Schemas;
use kmanifest::validate::{Report, ValidateOptions, validate};
use kmanifest::{Code, Severity};
use serde_json::json;

use crate::support::load;

fn check(api_version: &str, kind: &str, schemas: &Schemas) -> Report {
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
    validate(&load(object), schemas, &ValidateOptions::default())
}

#[test]
fn an_api_version_that_no_crd_can_have_is_invalid() {
    for (api_version, kind, help) in [
        ("app/v1", "Deployment", "`apps/v1`"),
        ("Apps/v1", "Deployment", "`apps/v1`"),
        ("bacth/v1", "Jobs", "the group `batch`"),
        ("core/v1", "Pod", "`v1`"),
        ("networking/v1", "Ingress", "`networking.k8s.io/v1`"),
        ("apps", "Deployment", "`apps/v1`"),
        ("v2", "Pod", "`v1`"),
        ("example.com", "Widget", "check `apiVersion`"),
        ("shop/v1", "Widget", "check `apiVersion`"),
        ("Networking.k8s.io/v1", "Ingress", "the group `networking.k8s.io`"),
        ("example.com/", "Widget", "check `apiVersion`"),
        ("example.com/shop/v1", "Widget", "check `apiVersion`"),
    ] {
        let report = check(api_version, kind, &Schemas::default());
        let found = report.diagnostics().find(|found| found.code == Code::UnknownKind).unwrap();
        assert_eq!((report.summary.invalid, found.severity), (1, Severity::Error), "{api_version}");
        assert!(found.help.as_ref().unwrap().contains(help), "{found:?}");
    }
    assert_eq!(check("example.com/v1", "Widget", &Schemas::default()).summary.skipped, 1);
}

#[test]
fn a_given_schema_shows_that_a_group_exists() {
    let mut schemas = Schemas::default();
    let kind = json!({"group": "shop", "version": "v1", "kind": "Widget"});
    let schema = json!({"type": "object", "properties": {}, "x-kubernetes-group-version-kind": [kind]});
    assert!(schemas.add(&schema).unwrap());
    assert_eq!(check("shop/v1", "Widget", &schemas).summary.valid, 1);
    assert_eq!(check("shop/v1", "Gadget", &schemas).summary.skipped, 1);
}
