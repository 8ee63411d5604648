//! Kinds that are removed, deprecated or misspelt.

use kmanifest::schema::Schemas;
use kmanifest::validate::{Status, ValidateOptions};
use serde_json::json;

use super::check_with;

/// The status, and the first finding with its help.
fn first(version: &str, api_version: &str, kind: &str) -> (Status, String) {
    let object = json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a"}});
    let report = check_with(object, &Schemas::for_version(version).unwrap(), &ValidateOptions::default());
    let text = report
        .diagnostics()
        .next()
        .map(|it| format!("{}: {}; {}", it.code, it.message, it.help.as_deref().unwrap_or("")));
    (report.resources[0].status, text.unwrap_or_default())
}

#[test]
fn a_removed_api_is_an_error_that_names_its_successor() {
    for (api_version, kind, minor, successor) in [
        ("extensions/v1beta1", "Ingress", 22, "`networking.k8s.io/v1`"),
        ("extensions/v1beta1", "Deployment", 16, "`apps/v1`"),
        ("autoscaling/v2beta2", "HorizontalPodAutoscaler", 26, "`autoscaling/v2`"),
        ("events.k8s.io/v1beta1", "Event", 25, "`events.k8s.io/v1`"),
        ("policy/v1beta1", "PodSecurityPolicy", 25, "Pod Security admission"),
        ("flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema", 32, "`flowcontrol.apiserver.k8s.io/v1`"),
    ] {
        let (status, text) = first("1.34", api_version, kind);
        assert_eq!(status, Status::Invalid);
        assert!(
            text.starts_with("removed-api") && text.contains(&format!("1.{minor}; use {successor}")),
            "{text}"
        );
    }
}

#[test]
fn a_deprecated_api_is_a_warning_in_the_versions_that_have_it() {
    let (_, text) = first("1.31", "flowcontrol.apiserver.k8s.io/v1beta3", "FlowSchema");
    assert!(text.starts_with("deprecated-api") && text.contains("removed in Kubernetes 1.32"), "{text}");
    assert_eq!(first("1.32", "v1", "Endpoints"), (Status::Valid, String::new()));
    let (status, text) = first("1.33", "v1", "Endpoints");
    assert!(status == Status::Valid && text.contains("use `EndpointSlice`"), "{text}");
}

#[test]
fn an_unknown_kind_is_an_error_in_a_group_of_kubernetes_itself() {
    let (status, text) = first("1.34", "apps/v1", "Deploymnet");
    assert!(status == Status::Invalid && text.ends_with("did you mean `Deployment`?"), "{text}");
    let (status, text) = first("1.34", "v1", "Deployment");
    assert!(status == Status::Invalid && text.ends_with("served in `apps/v1`"), "{text}");
    assert_eq!(first("1.34", "gateway.networking.k8s.io/v1", "Gateway").0, Status::Skipped);
}

#[test]
fn a_beta_api_is_deprecated_until_the_release_that_removes_it() {
    let class = |version| first(version, "storage.k8s.io/v1beta1", "VolumeAttributesClass").1;
    assert!(
        class("1.36").starts_with("deprecated-api") && class("1.36").contains("1.37"),
        "{}",
        class("1.36")
    );
    assert!(class("1.37").starts_with("removed-api") && class("1.37").contains("`storage.k8s.io/v1`"));
}
