//! Whether a TLS Secret holds a certificate and its key. As `warningsForSecret` and Go's `tls.X509KeyPair`.
//!
//! No message here may quote a value. Nothing is computed from a private key, so one that does not carry its
//! public half, as with Ed25519, passes with any certificate of its algorithm.

use crate::gostd::base64;
use crate::object::Read;
use crate::server::field::Field;

const INTEGER: u8 = 0x02;
const BIT_STRING: u8 = 0x03;
const OCTET_STRING: u8 = 0x04;
const IDENTIFIER: u8 = 0x06;
const SEQUENCE: u8 = 0x30;
const TAGGED_0: u8 = 0xa0;
const TAGGED_1: u8 = 0xa1;

/// The identifiers 1.2.840.113549.1.1.1 and 1.2.840.10045.2.1.
const RSA: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x01, 0x01];
const ELLIPTIC_CURVE: &[u8] = &[0x2a, 0x86, 0x48, 0xce, 0x3d, 0x02, 0x01];

struct PublicKey<'a> {
    algorithm: &'a [u8],
    /// The modulus or the point.
    value: Option<&'a [u8]>,
}

pub(super) fn check(secret: Field) {
    if secret.value.key("type") != "kubernetes.io/tls" {
        return;
    }
    let (Some((chain, chain_text)), Some((key, key_text))) =
        (entry(secret, "tls.crt"), entry(secret, "tls.key"))
    else {
        return;
    };
    let certificate = pem_block(&chain_text, |label| label == "CERTIFICATE");
    let Some(certified) = certificate.as_deref().and_then(of_certificate) else {
        chain.warn_at_key("this value holds no certificate in PEM form");
        return;
    };
    let private = pem_block(&key_text, |label| label == "PRIVATE KEY" || label.ends_with(" PRIVATE KEY"));
    let Some(own) = private.as_deref().and_then(of_private_key) else {
        key.warn_at_key("this value holds no unencrypted private key in PEM form");
        return;
    };
    if own.algorithm != certified.algorithm || own.value.is_some_and(|it| Some(it) != certified.value) {
        key.warn_at_key("this key does not belong to the first certificate in `tls.crt`");
    }
}

/// `None` if an update leaves the key out.
fn entry<'a>(secret: Field<'a>, key: &str) -> Option<(Field<'a>, String)> {
    if let Some(plain) = secret.value.key("stringData").get(key) {
        return Some((secret.at("stringData").key(key), plain.text().to_owned()));
    }
    let bytes = base64::bytes(secret.value.key("data").get(key)?).unwrap_or_default();
    Some((secret.at("data").key(key), String::from_utf8_lossy(&bytes).into_owned()))
}

/// The content of the first well-formed block with such a label.
fn pem_block(text: &str, is_wanted: fn(&str) -> bool) -> Option<Vec<u8>> {
    format!("\n{text}").split("\n-----BEGIN ").skip(1).find_map(|block| {
        let (first_line, rest) = block.split_once('\n')?;
        let label = first_line.trim_end().strip_suffix("-----").filter(|label| is_wanted(label))?;
        let (body, end) = rest.split_once("\n-----END ")?;
        let lines = body.lines().skip_while(|header| header.contains(':'));
        let content = base64::decode(&lines.flat_map(str::split_whitespace).collect::<String>());
        content
            .filter(|_| end.lines().next().and_then(|it| it.trim_end().strip_suffix("-----")) == Some(label))
    })
}

fn of_certificate(der: &[u8]) -> Option<PublicKey<'_>> {
    let mut fields = Der(der).enter(SEQUENCE)?.enter(SEQUENCE)?;
    fields.take(TAGGED_0);
    fields.take(INTEGER)?;
    for _signature_issuer_validity_subject in 0..4 {
        fields.take(SEQUENCE)?;
    }
    let mut info = fields.enter(SEQUENCE)?;
    let (algorithm, bits) = (info.enter(SEQUENCE)?.take(IDENTIFIER)?, info.take(BIT_STRING)?);
    let value = if algorithm == RSA { Der(bits.get(1..)?).enter(SEQUENCE)?.take(INTEGER)? } else { bits };
    Some(PublicKey { algorithm, value: Some(value) })
}

/// Reads PKCS #1, SEC 1 and PKCS #8, which wraps either or another key.
fn of_private_key(der: &[u8]) -> Option<PublicKey<'_>> {
    let mut fields = after_version(der)?;
    let Some(mut identifier) = fields.enter(SEQUENCE) else { return of_bare_key(fields) };
    match (identifier.take(IDENTIFIER)?, fields.take(OCTET_STRING)?) {
        (RSA | ELLIPTIC_CURVE, wrapped) => of_bare_key(after_version(wrapped)?),
        (algorithm, _) => Some(PublicKey { algorithm, value: None }),
    }
}

fn of_bare_key(mut fields: Der<'_>) -> Option<PublicKey<'_>> {
    if let Some(modulus) = fields.take(INTEGER) {
        return Some(PublicKey { algorithm: RSA, value: Some(modulus) });
    }
    fields.take(OCTET_STRING)?;
    fields.take(TAGGED_0);
    let point = fields.enter(TAGGED_1).and_then(|mut it| it.take(BIT_STRING));
    Some(PublicKey { algorithm: ELLIPTIC_CURVE, value: point })
}

fn after_version(der: &[u8]) -> Option<Der<'_>> {
    let mut fields = Der(der).enter(SEQUENCE)?;
    fields.take(INTEGER).map(|_| fields)
}

/// The elements that are still to be read.
struct Der<'a>(&'a [u8]);

impl<'a> Der<'a> {
    /// The content of the next element, if it has this tag.
    fn take(&mut self, tag: u8) -> Option<&'a [u8]> {
        let (first, rest) = self.0.strip_prefix(&[tag])?.split_first()?;
        let (digits, rest) = match first.checked_sub(0x80) {
            Some(count) => rest.split_at_checked(count.into())?,
            None => (std::slice::from_ref(first), rest),
        };
        let length = digits
            .iter()
            .try_fold(0usize, |sum, digit| sum.checked_mul(256)?.checked_add((*digit).into()))?;
        let (content, rest) = rest.split_at_checked(length)?;
        self.0 = rest;
        Some(content)
    }

    fn enter(&mut self, tag: u8) -> Option<Self> {
        self.take(tag).map(Self)
    }
}
