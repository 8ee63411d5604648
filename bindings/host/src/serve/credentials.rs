//! The certificate and the token of one server. They are made anew each time, and no key is ever written down.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use kmanifest::Error;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use ring::rand::{SecureRandom, SystemRandom};
use rustls::ServerConfig;
use rustls::pki_types::PrivatePkcs8KeyDer;
use sha2::{Digest, Sha256};

use super::cannot_start;

pub(super) struct Credentials {
    /// In PEM.
    pub(super) authority: String,
    pub(super) token: String,
    pub(super) tls: Arc<ServerConfig>,
}

impl Credentials {
    pub(super) fn generate() -> Result<Self, Error> {
        let mut random = [0; 32];
        SystemRandom::new().fill(&mut random).map_err(cannot_start)?;
        let (authority, certificate, key) = certificates().map_err(cannot_start)?;
        let key = PrivatePkcs8KeyDer::from(key.serialize_der()).into();
        let tls = ServerConfig::builder_with_provider(crate::crypto::provider())
            .with_safe_default_protocol_versions()
            .and_then(|it| it.with_no_client_auth().with_single_cert(vec![certificate.into()], key))
            .map_err(cannot_start)?;
        Ok(Self { authority, token: URL_SAFE_NO_PAD.encode(random), tls: tls.into() })
    }

    /// Hashes are compared, so the time that it takes tells nothing of the token.
    pub(super) fn admits(&self, authorization: &str) -> bool {
        let (scheme, token) = authorization.split_once(' ').unwrap_or_default();
        scheme.eq_ignore_ascii_case("bearer") && Sha256::digest(token.trim()) == Sha256::digest(&self.token)
    }
}

/// Strict clients, such as Python 3.13, take no certificate that is its own authority or lacks these extensions.
fn certificates() -> Result<(String, rcgen::Certificate, KeyPair), rcgen::Error> {
    let (authority_key, key) = (KeyPair::generate()?, KeyPair::generate()?);
    let mut authority = CertificateParams::default();
    authority.distinguished_name.push(DnType::CommonName, "kmanifest serve authority");
    authority.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
    authority.key_usages = vec![KeyUsagePurpose::KeyCertSign];
    let pem = authority.self_signed(&authority_key)?.pem();

    let mut own = CertificateParams::new(["127.0.0.1".to_owned(), "localhost".to_owned()])?;
    own.distinguished_name.push(DnType::CommonName, "kmanifest serve");
    own.use_authority_key_identifier_extension = true;
    own.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    Ok((pem, own.signed_by(&key, &Issuer::new(authority, authority_key))?, key))
}
