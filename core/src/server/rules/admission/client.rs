//! How the server reaches a webhook, for admission or for conversion.
//! As `ValidateWebhookURL`, `ValidateWebhookService` and `validateAdmissionReviewVersions`.

use crate::diagnostic::Code;
use crate::format::{DNS_1035_LABEL, Format, PORT_NUMBERS, is_dns_subdomain};
use crate::gostd::url::Url;
use crate::server::Gate;
use crate::server::checks::unique;
use crate::server::field::Field;

const SERVICE_PATH: Format = Format {
    name: "a path of DNS names",
    rule: "start with `/`, and use lowercase letters, digits, `-` and `.` between single slashes",
    accepts: |path| {
        let is_fit = |steps: &str| steps.strip_suffix('/').unwrap_or(steps).split('/').all(is_dns_subdomain);
        matches!(path, "" | "/") || path.strip_prefix('/').is_some_and(is_fit)
    },
};

pub(in super::super) fn config(config: Field) {
    match config.exactly_one_of(&["service", "url"]) {
        Some("url") => url(config.at("url")),
        Some(_) => {
            service(config.at("service"));
            config.at("service.path").format(SERVICE_PATH);
        }
        None => {}
    }
}

pub(super) fn service(service: Field) {
    service.at("namespace").required();
    service.at("name").required();
    service.at("port").within(PORT_NUMBERS);
}

/// The versions of the request that a webhook understands. An update need not mend a list of unknown ones.
pub(in super::super) fn review_versions(versions: Field, tolerates_unknown: bool) {
    for version in versions.required().items() {
        version.format(DNS_1035_LABEL);
    }
    unique(versions.items());
    if !tolerates_unknown && has_only_unknown_versions(versions) {
        versions.fail(Code::UnsupportedValue, "expected `v1` or `v1beta1` among these versions");
    }
}

pub(in super::super) fn has_only_unknown_versions(versions: Field) -> bool {
    !versions.is_zero() && !versions.items().any(|version| matches!(version.text(), "v1" | "v1beta1"))
}

/// Whether a base64 field holds anything. Its decoder skips line ends.
pub(super) fn has_bytes(encoded: Field) -> bool {
    encoded.items().next().is_some() || encoded.text().contains(|c| !matches!(c, '\n' | '\r'))
}

/// A URL may hold a password or a token, so no message shows it.
fn url(field: Field) {
    let (address, fragment) = field.text().split_once('#').unwrap_or((field.text(), ""));
    let expected =
        match Url::parse(address, field.enabled(Gate::UrlBracketsChecked)).filter(Url::has_scheme_and_host) {
            Some(url) if url.scheme != "https" => "a URL that starts with `https://`",
            Some(url) if url.user.is_some() => "a URL with no user name or password",
            Some(url) if url.query.as_ref().is_some_and(|query| !query.is_empty()) => "a URL with no query",
            Some(_) if !fragment.is_empty() => "a URL with no fragment",
            Some(_) => return,
            None => "a URL such as `https://example.com/path`",
        };
    field.fail(Code::InvalidValue, format!("expected {expected}"));
}
