//! Crossplane's own kinds, with the fields of both 1.20 and 2.
//!
//! They are no part of any [`Schemas`](super::Schemas), since a cluster need not have them. Only validation and the editor ask here.

mod composition;
mod definition;
mod notation;

use std::sync::OnceLock;

use serde_json::Value;

use super::bundle::Release;
use super::kind::{AddedKind, Resource};
use super::node::Node;
use super::openapi::Converter;
use notation::{any, flag, list, map, object, open, text, texts, whole};

pub(crate) use definition::crd_of;

pub(crate) const COMPOSITION: (&str, &str) = ("apiextensions.crossplane.io", "Composition");
pub(crate) const DEFINITION: (&str, &str) = ("apiextensions.crossplane.io", "CompositeResourceDefinition");
pub(crate) const FUNCTION: (&str, &str) = ("pkg.crossplane.io", "Function");
const ENVIRONMENT_CONFIG: (&str, &str) = ("apiextensions.crossplane.io", "EnvironmentConfig");

/// A group and kind, a version, and what makes its schema.
type Row = ((&'static str, &'static str), &'static str, fn() -> Value);

const KINDS: [Row; 7] = [
    (COMPOSITION, "v1", composition::schema),
    (DEFINITION, "v1", || definition::schema("LegacyCluster Namespaced Cluster")),
    (DEFINITION, "v2", || definition::schema("Namespaced Cluster")),
    (ENVIRONMENT_CONFIG, "v1alpha1", environment_config),
    (ENVIRONMENT_CONFIG, "v1beta1", environment_config),
    (FUNCTION, "v1", function),
    (FUNCTION, "v1beta1", function),
];

/// The schema is made when an object first asks for it.
pub(crate) fn kind(api_version: &str, kind: &str) -> Option<(&'static Node, &'static Resource)> {
    static MADE: [OnceLock<AddedKind>; KINDS.len()] = [const { OnceLock::new() }; KINDS.len()];
    let wanted = api_version.split_once('/').map(|(group, version)| ((group, kind), version))?;
    let (row, made) = KINDS.iter().zip(&MADE).find(|(row, _)| (row.0, row.1) == wanted)?;
    let made = made.get_or_init(|| {
        let resource = Resource {
            api_version: api_version.to_owned(),
            kind: kind.to_owned(),
            plural: format!("{}s", kind.to_lowercase()),
            subresources: Vec::from_iter(
                [DEFINITION, FUNCTION].contains(&row.0).then(|| "status".to_owned()),
            ),
            served: true,
            ..Resource::default()
        };
        AddedKind::new(resource, row.2(), Converter { release: Release::newest(), prunes: true })
    });
    Some((made.root(), &made.resource))
}

/// Every version of each.
pub(crate) fn resources() -> impl Iterator<Item = &'static Resource> {
    KINDS.iter().filter_map(|((group, name), version, _)| Some(kind(&format!("{group}/{version}"), name)?.1))
}

fn environment_config() -> Value {
    object(&[("data", map(any()))])
}

fn function() -> Value {
    let spec = object(&[
        ("package! packagePullPolicy revisionActivationPolicy", text()),
        ("ignoreCrossplaneConstraints skipDependencyResolution", flag()),
        ("revisionHistoryLimit", whole()),
        ("commonLabels", map(text())),
        ("packagePullSecrets", list(texts("name"))),
        ("runtimeConfigRef", texts("apiVersion kind name!")),
        ("controllerConfigRef", texts("name!")),
    ]);
    object(&[("spec", spec), ("status", open())])
}
