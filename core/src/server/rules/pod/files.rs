//! Volumes whose files come from the API: ConfigMaps, Secrets, the pod's own fields and tokens.
//! As `validateKeyToPath`, `validateDownwardAPIVolumeSource` and `validateProjectedVolumeSource`.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::paths::IN_VOLUME;
use super::scope::unless_kept;
use super::{certificates, downward};
use crate::diagnostic::Code;
use crate::server::Gate;
use crate::server::field::Field;

const TOKEN_SECONDS: RangeInclusive<i64> = 600..=1 << 32;

pub(super) fn check(kind: &str, source: Field) {
    mode(source.at("defaultMode"));
    match kind {
        "configMap" => keys(source, "name"),
        "secret" => keys(source, "secretName"),
        "downwardAPI" => own_fields(source),
        _ => projections(source.at("sources")),
    }
}

fn keys(source: Field, name: &'static str) {
    source.at(name).required();
    for item in source.at("items").items() {
        item.at("key").required();
        file(item);
    }
}

fn own_fields(source: Field) {
    for item in source.at("items").items() {
        file(item);
        match item.exactly_one_of(&["fieldRef", "resourceFieldRef"]) {
            Some("fieldRef") => downward::field(item.at("fieldRef"), downward::OF_FILES),
            Some(selector) => {
                item.at(selector).at("containerName").required();
                downward::resource(item.at(selector));
            }
            None => {}
        }
    }
}

fn projections(projections: Field) {
    let mut paths = HashSet::new();
    let mut kinds = vec!["secret", "configMap", "downwardAPI", "serviceAccountToken"];
    kinds.extend(projections.enabled(Gate::ClusterTrustBundleProjection).then_some("clusterTrustBundle"));
    kinds.extend(projections.enabled(Gate::PodCertificateRequest).then_some("podCertificate"));
    for projection in projections.items() {
        let Some(kind) = projection.at_most_one_of(&kinds) else { continue };
        let source = projection.at(kind);
        let mut files: Vec<_> = source.at("items").items().map(|item| item.at("path")).collect();
        match kind {
            "clusterTrustBundle" => files.push(certificates::trust_bundle(source)),
            "downwardAPI" => own_fields(source),
            "podCertificate" => files.extend(certificates::pod_certificate(source)),
            "serviceAccountToken" => token(source),
            _ => keys(source, "name"),
        }
        for path in files {
            if !path.is_zero() && !paths.insert(path.text()) {
                path.fail(Code::DuplicateValue, format!("{} is used more than once", path.named()));
            }
        }
    }
}

fn token(token: Field) {
    token.at("expirationSeconds").within(TOKEN_SECONDS);
    unless_kept(token.at("path").required()).format(IN_VOLUME);
}

fn file(item: Field) {
    item.at("path").required().format(IN_VOLUME);
    mode(item.at("mode"));
}

fn mode(mode: Field) {
    if mode.integer().is_some_and(|mode| !(0..=0o777).contains(&mode)) {
        mode.expected(Code::OutOfRange, "a file mode from 0 to 511")
            .help("write an octal mode with a leading zero, such as `0644`; JSON has only decimal numbers");
    }
}
