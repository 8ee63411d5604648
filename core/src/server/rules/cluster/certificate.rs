//! CertificateSigningRequests. As `validateCertificateSigningRequest`.

use crate::diagnostic::{Code, Diagnostic};
use crate::format::{Format, is_dns_label, is_dns_subdomain};
use crate::server::checks::unique;
use crate::server::field::Field;
use crate::server::rules::config;

const USAGES: &[&str] = &[
    "any",
    "cert sign",
    "client auth",
    "code signing",
    "content commitment",
    "crl sign",
    "data encipherment",
    "decipher only",
    "digital signature",
    "email protection",
    "encipher only",
    "ipsec end system",
    "ipsec tunnel",
    "ipsec user",
    "key agreement",
    "key encipherment",
    "microsoft sgc",
    "netscape sgc",
    "ocsp signing",
    "s/mime",
    "server auth",
    "signing",
    "timestamping",
];

pub(in crate::server::rules) const SIGNER_NAME: Format = Format {
    name: "a signer's name such as `example.com/issuer`",
    rule: "write a domain of two or more parts, one `/` and a DNS name, all in lowercase",
    accepts: |text| {
        let Some((domain, path)) = text.split_once('/') else { return false };
        let is_domain = domain.len() <= 253 && domain.contains('.') && domain.split('.').all(is_dns_label);
        text.len() <= 571 && is_domain && path.split('.').all(is_dns_subdomain)
    },
};

pub(super) fn check(request: Field) {
    // An update leaves `spec` as it is, whatever the manifest says.
    if request.old().is_some() {
        return;
    }
    let spec = request.at("spec");
    pem(spec.at("request").required());
    let signer = spec.at("signerName").required().format(SIGNER_NAME);
    if signer.text() == "kubernetes.io/legacy-unknown" {
        signer.fail(Code::Forbidden, "this signer takes no new requests");
    }
    unique(spec.at("usages").required().items().map(|usage| usage.one_of(USAGES)));
    spec.at("expirationSeconds").at_least(600);
}

fn pem(request: Field) {
    let Some(bytes) = config::bytes(request).filter(|_| request.is_set()) else { return };
    let text = String::from_utf8_lossy(&bytes);
    let mut lines = text.lines().map(str::trim_end);
    if ["BEGIN", "END"].iter().all(|word| {
        let boundary = format!("-----{word} CERTIFICATE REQUEST-----");
        lines.any(|line| line == boundary)
    }) {
        request.report_at_key(Diagnostic::note(
            Code::NotChecked,
            "the content and signature of the request were not checked",
        ));
    } else {
        request
            .fail(Code::InvalidValue, "expected a PEM block of the type `CERTIFICATE REQUEST`")
            .help("encode the whole PEM file as base64, with its first and last lines");
    }
}
