//! Conversion between the versions of a CRD. As `validateCustomResourceConversion`.

use super::is_established;
use crate::diagnostic::Code;
use crate::gostd::base64::bytes;
use crate::server::Gate;
use crate::server::field::Field;
use crate::server::rules::admission::client;

pub(super) fn check(conversion: Field) {
    if !conversion.is_set() {
        return;
    }
    let (config, versions) =
        (conversion.at("webhook.clientConfig"), conversion.at("webhook.conversionReviewVersions"));
    match conversion.at("strategy").required().one_of(&["None", "Webhook"]).text() {
        "Webhook" => {
            client::config(config);
            client::review_versions(versions, versions.old().is_some_and(client::has_only_unknown_versions));
            ca_bundle(config.at("caBundle"));
        }
        "None" => {
            config.forbidden("when `strategy` is `None`");
            versions.filled().forbidden("when `strategy` is `None`");
        }
        _ => {}
    }
}

/// A placeholder may be created and kept, but not put into a CRD that is in service.
fn ca_bundle(bundle: Field) {
    if bundle.enabled(Gate::ConversionCaBundleChecked)
        && is_established(bundle.root())
        && is_placeholder(bundle)
        && !bundle.old().is_some_and(is_placeholder)
    {
        bundle
            .fail(Code::InvalidValue, "expected the base64 of PEM certificates")
            .help("leave the field out if a controller fills it in");
    }
}

fn is_placeholder(bundle: Field) -> bool {
    let has_certificate = |pem: &[u8]| memchr::memmem::find(pem, b"-----BEGIN CERTIFICATE-----").is_some();
    bytes(bundle.value).is_some_and(|pem| !pem.is_empty() && !has_certificate(&pem))
}
