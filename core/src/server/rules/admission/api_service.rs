//! APIServices, which hand an API version to another server. As `ValidateAPIService`.

use super::{client, composed_name};
use crate::diagnostic::Code;
use crate::format::{DNS_1035_LABEL, DNS_SUBDOMAIN};
use crate::server::field::Field;

pub(super) fn check(object: Field) {
    composed_name(object, "spec.version", "spec.group");
    let spec = object.at("spec");
    // Only the core API has no group.
    if spec.at("version").required().format(DNS_1035_LABEL).text() != "v1" {
        spec.at("group").required();
    }
    spec.at("group").filled().format(DNS_SUBDOMAIN);
    spec.at("groupPriorityMinimum").required().within(1..=20_000);
    spec.at("versionPriority").required().within(1..=1000);

    let (bundle, skips_tls) = (spec.at("caBundle"), spec.at("insecureSkipTLSVerify").filled());
    let has_bundle = client::has_bytes(bundle);
    if spec.at("service").is_set() {
        client::service(spec.at("service"));
        if has_bundle && skips_tls.is_set() {
            skips_tls.fail(Code::Forbidden, "this field must not be true together with `caBundle`");
        }
    } else {
        skips_tls.forbidden("without `service`");
        if has_bundle {
            bundle.forbidden("without `service`");
        }
    }
}
