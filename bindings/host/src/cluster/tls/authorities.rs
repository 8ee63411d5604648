//! Checks a server against the authorities of a kubeconfig, as Go's `Certificate.Verify` does.

use std::sync::Arc;
use std::time::Duration;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{WebPkiServerVerifier, verify_server_name};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use x509_cert::Certificate;
use x509_cert::der::Decode;
use x509_cert::der::oid::db::rfc5280::{ANY_EXTENDED_KEY_USAGE, ID_KP_SERVER_AUTH};
use x509_cert::ext::pkix::ExtendedKeyUsage;

use super::provider::provider;

#[derive(Debug)]
pub(in crate::cluster) struct Authorities {
    certificates: Vec<CertificateDer<'static>>,
    chains: Arc<WebPkiServerVerifier>,
}

impl Authorities {
    /// As Go's `AppendCertsFromPEM`, it skips what does not parse. `None` if nothing is left.
    pub(super) fn from_pem(pem: &str) -> Option<Self> {
        // Each block is read alone, so that one without an end does not take the next with it.
        let blocks = pem.split("-----BEGIN ").skip(1).map(|block| format!("-----BEGIN {block}"));
        let mut roots = RootCertStore::empty();
        let certificates = blocks
            .filter_map(|block| CertificateDer::from_pem_slice(block.as_bytes()).ok())
            .filter(|certificate| roots.add(certificate.clone()).is_ok())
            .collect();
        let chains = WebPkiServerVerifier::builder_with_provider(roots.into(), provider()).build().ok()?;
        Some(Self { certificates, chains })
    }
}

impl ServerCertVerifier for Authorities {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match self.chains.verify_server_cert(certificate, intermediates, name, ocsp, now) {
            Err(_) if self.certificates.iter().any(|trusted| **trusted == **certificate) => {
                check_alone(certificate, name, now).map(|()| ServerCertVerified::assertion())
            }
            verified => verified,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        self.chains.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}

/// A certificate that is trusted byte for byte needs no issuer. Its dates, purpose and name still count, and the
/// handshake still proves that the server has its key.
fn check_alone(der: &CertificateDer<'_>, name: &ServerName<'_>, now: UnixTime) -> Result<(), Error> {
    let parsed = ParsedCertificate::try_from(der)?;
    let certificate = Certificate::from_der(der).map_err(|_| CertificateError::BadEncoding)?;
    let (content, now) = (certificate.tbs_certificate(), Duration::from_secs(now.as_secs()));
    if now < content.validity().not_before.to_unix_duration() {
        return Err(CertificateError::NotValidYet.into());
    }
    if now > content.validity().not_after.to_unix_duration() {
        return Err(CertificateError::Expired.into());
    }
    let purposes = content.get_extension::<ExtendedKeyUsage>().map_err(|_| CertificateError::BadEncoding)?;
    let is_for_servers = |purpose: &_| [ID_KP_SERVER_AUTH, ANY_EXTENDED_KEY_USAGE].contains(purpose);
    if purposes.is_some_and(|(_, purposes)| !purposes.0.iter().any(is_for_servers)) {
        return Err(CertificateError::InvalidPurpose.into());
    }
    verify_server_name(&parsed, name)
}
