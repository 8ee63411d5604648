//! The cryptography under TLS.

use std::sync::Arc;

use rustls::crypto::CryptoProvider;

/// The process's own choice, or else ring.
#[allow(deprecated, reason = "the other provider needs a long C build")]
pub(crate) fn provider() -> Arc<CryptoProvider> {
    CryptoProvider::get_default().cloned().unwrap_or_else(|| rustls::crypto::ring::default_provider().into())
}
