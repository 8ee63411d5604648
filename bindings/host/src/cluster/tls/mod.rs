//! Whom a connection trusts, and the certificate that it shows. Errors of rustls about a key are not quoted.

mod authorities;
mod ecdsa;
mod keys;
mod provider;

use std::sync::Arc;

use kmanifest::Error;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};
use rustls_platform_verifier::BuilderVerifierExt;

use super::profile::{Section, misshapen};
use super::unusable;
use authorities::Authorities;

/// A certificate and its key, as PEM.
pub(super) type Identity = (String, String);

#[derive(Clone)]
pub(super) enum Trust {
    System,
    Authorities(Arc<Authorities>),
    Nobody,
    Anyone,
}

impl Trust {
    pub(super) fn of_cluster(cluster: &Section) -> Result<Self, Error> {
        let insecure = "insecure-skip-tls-verify";
        match (cluster.get(insecure, "true or false")?, Self::of_field(cluster, "certificate-authority")?) {
            (Some(true), Self::System) => Ok(Self::Anyone),
            (Some(true), _) => Err(misshapen(insecure, "off for a cluster with a certificate authority")),
            (_, trust) => Ok(trust),
        }
    }

    /// The authorities that `field` or `field-data` gives, or else the system's.
    pub(super) fn of_field(section: &Section, field: &str) -> Result<Self, Error> {
        let Some(pem) = section.pem(field)? else { return Ok(Self::System) };
        let authorities = Authorities::from_pem(&pem).ok_or_else(|| misshapen(field, "PEM certificates"))?;
        Ok(Self::Authorities(authorities.into()))
    }

    pub(super) fn config(&self, identity: Option<&Identity>) -> Result<ClientConfig, Error> {
        let provider = provider::provider();
        let builder = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .map_err(|_| unusable("the process's rustls provider cannot be used", "install another"))?;
        let builder = match self {
            Self::System => builder.with_platform_verifier().map_err(|_| {
                unusable(
                    "there is no usable certificate authority",
                    "give the cluster's, as PEM certificates",
                )
            })?,
            Self::Authorities(known) => builder.dangerous().with_custom_certificate_verifier(known.clone()),
            Self::Nobody => builder.with_root_certificates(RootCertStore::empty()),
            Self::Anyone => {
                builder.dangerous().with_custom_certificate_verifier(Arc::new(Unchecked(provider)))
            }
        };
        let Some((certificate, key)) = identity else { return Ok(builder.with_no_client_auth()) };
        let pair = certificates(certificate).zip(PrivateKeyDer::from_pem_slice(key.as_bytes()).ok());
        pair.and_then(|(chain, key)| builder.with_client_auth_cert(chain, key).ok()).ok_or_else(|| {
            unusable(
                "the client certificate and its key cannot be used",
                "give an X.509 version 3 certificate and its own unencrypted key, both as PEM",
            )
        })
    }
}

fn certificates(pem: &str) -> Option<Vec<CertificateDer<'static>>> {
    let all: Result<Vec<_>, _> = CertificateDer::pem_slice_iter(pem.as_bytes()).collect();
    all.ok().filter(|all| !all.is_empty())
}

/// Checks no signature either, as that would refuse the certificates that rustls cannot read.
#[derive(Debug)]
struct Unchecked(Arc<CryptoProvider>);

impl ServerCertVerifier for Unchecked {
    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls13_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        Ok(HandshakeSignatureValid::assertion())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.signature_verification_algorithms.supported_schemes()
    }
}
