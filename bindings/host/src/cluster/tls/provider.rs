//! The process's rustls provider, with what Go has and ring lacks.

use std::sync::{Arc, LazyLock};

use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms};
use rustls::pki_types::SignatureVerificationAlgorithm as Algorithm;

use super::ecdsa::ALGORITHMS;
use super::keys::{KeyExchange, WithP521};

/// rustls wants its tables to live for ever, so they are made once. The process's default never changes once it is set.
static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    let _ = CryptoProvider::clone(&crate::crypto::provider()).install_default();
    let provider = crate::crypto::provider();
    // Whoever has chosen certified cryptography gets no other.
    if provider.fips() { provider } else { Arc::new(extended(CryptoProvider::clone(&provider))) }
});

pub(super) fn provider() -> Arc<CryptoProvider> {
    Arc::clone(&PROVIDER)
}

/// The provider's own algorithms come first.
fn extended(mut provider: CryptoProvider) -> CryptoProvider {
    let WebPkiSupportedAlgorithms { all, mapping } = provider.signature_verification_algorithms;
    let mut all = all.to_vec();
    let mut mapping: Vec<_> = mapping.iter().map(|(scheme, known)| (*scheme, known.to_vec())).collect();
    for algorithm in &ALGORITHMS {
        all.push(algorithm);
        match mapping.iter_mut().find(|(scheme, _)| *scheme == algorithm.scheme()) {
            Some((_, known)) => known.push(algorithm),
            None => mapping.push((algorithm.scheme(), vec![algorithm as &dyn Algorithm])),
        }
    }
    let mapping: Vec<_> = mapping.into_iter().map(|(scheme, known)| (scheme, &*known.leak())).collect();
    provider.signature_verification_algorithms =
        WebPkiSupportedAlgorithms { all: all.leak(), mapping: mapping.leak() };
    provider.key_provider = Box::leak(Box::new(WithP521(provider.key_provider)));
    if provider.kx_groups.iter().all(|group| group.name() != KeyExchange::GROUP) {
        provider.kx_groups.push(Box::leak(Box::new(KeyExchange(provider.secure_random))));
    }
    provider
}
