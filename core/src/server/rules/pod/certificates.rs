//! Trust bundles and certificates in a projected volume. As `validateProjectionSources`.

use super::paths::IN_VOLUME;
use crate::diagnostic::Code;
use crate::format::{Format, is_dns_subdomain};
use crate::server::field::Field;
use crate::server::rules::cluster::certificate::SIGNER_NAME;
use crate::server::selector;

const HOUR: i64 = 3600;
const KEY_TYPES: &[&str] = &["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"];

const BUNDLE_NAME: Format = Format {
    name: "the name of a ClusterTrustBundle",
    rule: "write a DNS name, alone or after a signer's name with `:` for `/`, as in `example.com:issuer:main`",
    accepts: |text| text.rsplit(':').next().is_some_and(is_dns_subdomain) && !text.contains('/'),
};

/// Gives the path of its file.
pub(super) fn trust_bundle(bundle: Field) -> Field {
    match bundle.exactly_one_of(&["name", "signerName"]) {
        Some("name") => {
            bundle.at("name").required().format(BUNDLE_NAME);
            bundle.at("labelSelector").forbidden("together with `name`");
        }
        Some(_) => {
            bundle.at("signerName").required().format(SIGNER_NAME);
            selector::check(bundle.at("labelSelector"));
        }
        None => {}
    }
    bundle.at("path").required().format(IN_VOLUME)
}

/// Gives the paths of its files.
pub(super) fn pod_certificate(certificate: Field) -> [Field; 3] {
    let signer = certificate.at("signerName").required().format(SIGNER_NAME).text();
    certificate.at("keyType").required().one_of(KEY_TYPES);
    let domain = signer.split('/').next().unwrap_or_default();
    let days = if domain == "kubernetes.io" || domain.ends_with(".kubernetes.io") { 1 } else { 91 };
    certificate.at("maxExpirationSeconds").within(HOUR..=days * 24 * HOUR);
    let paths =
        ["credentialBundlePath", "keyPath", "certificateChainPath"].map(|it| certificate.at(it).filled());
    if !paths.into_iter().any(Field::is_set) {
        certificate.fail(
            Code::Required,
            "`credentialBundlePath`, `keyPath` or `certificateChainPath` is required here",
        );
    }
    paths.map(|path| path.format(IN_VOLUME))
}
