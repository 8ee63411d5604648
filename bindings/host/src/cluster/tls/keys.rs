//! A client's own P-521 keys: that of its certificate, and that of a key exchange.

use std::fmt;
use std::sync::Arc;

use p521::ecdsa::signature::Signer as _;
use p521::elliptic_curve::zeroize::Zeroizing;
use p521::pkcs8::DecodePrivateKey;
use p521::{PublicKey, SecretKey, ecdsa};
use rustls::crypto::{ActiveKeyExchange, KeyProvider, SecureRandom, SharedSecret, SupportedKxGroup};
use rustls::pki_types::{PrivateKeyDer, SubjectPublicKeyInfoDer, alg_id};
use rustls::sign::{Signer, SigningKey, public_key_to_spki};
use rustls::{Error, NamedGroup, PeerMisbehaved, SignatureAlgorithm, SignatureScheme};

const SCHEME: SignatureScheme = SignatureScheme::ECDSA_NISTP521_SHA512;

/// Loads the keys that another provider does, and those on P-521.
#[derive(Debug)]
pub(super) struct WithP521(pub(super) &'static dyn KeyProvider);

impl KeyProvider for WithP521 {
    fn load_private_key(&self, der: PrivateKeyDer<'static>) -> Result<Arc<dyn SigningKey>, Error> {
        self.0.load_private_key(der.clone_key()).or_else(|error| {
            let key = match &der {
                PrivateKeyDer::Pkcs8(der) => SecretKey::from_pkcs8_der(der.secret_pkcs8_der()).ok(),
                PrivateKeyDer::Sec1(der) => SecretKey::from_sec1_der(der.secret_sec1_der()).ok(),
                _ => None,
            };
            Ok(Arc::new(Key(key.ok_or(error)?)) as Arc<dyn SigningKey>)
        })
    }
}

#[derive(Clone)]
struct Key(SecretKey);

impl Key {
    fn public_point(&self) -> Vec<u8> {
        ecdsa::VerifyingKey::from(self.0.public_key()).to_sec1_point(false).as_bytes().to_vec()
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Key").finish_non_exhaustive()
    }
}

impl SigningKey for Key {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&SCHEME).then(|| Box::new(self.clone()) as Box<dyn Signer>)
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        Some(public_key_to_spki(&alg_id::ECDSA_P521, self.public_point()))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for Key {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, Error> {
        let signature: Result<ecdsa::Signature, _> = ecdsa::SigningKey::from(&self.0).try_sign(message);
        let signature = signature.map_err(|_| Error::General("signing failed".to_owned()))?;
        Ok(signature.to_der().as_bytes().to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        SCHEME
    }
}

/// In TLS 1.2, a server may show a P-521 certificate only to a client that offers this group.
#[derive(Debug)]
pub(super) struct KeyExchange(pub(super) &'static dyn SecureRandom);

impl KeyExchange {
    pub(super) const GROUP: NamedGroup = NamedGroup::secp521r1;
}

impl SupportedKxGroup for KeyExchange {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let mut bytes = Zeroizing::new([0; 66]);
        self.0.fill(&mut *bytes)?;
        // Of the numbers with 521 bits, fewer than one in 2^260 is no key.
        bytes[0] &= 1;
        let key = Key(SecretKey::from_slice(&*bytes).map_err(|_| Error::FailedToGetRandomBytes)?);
        Ok(Box::new(Exchange { public: key.public_point(), key }))
    }

    fn name(&self) -> NamedGroup {
        Self::GROUP
    }
}

struct Exchange {
    key: Key,
    public: Vec<u8>,
}

impl ActiveKeyExchange for Exchange {
    fn complete(self: Box<Self>, peer: &[u8]) -> Result<SharedSecret, Error> {
        // TLS allows only the uncompressed form.
        let point = PublicKey::from_sec1_bytes(peer).ok().filter(|_| peer.len() == self.public.len());
        let point = point.ok_or(PeerMisbehaved::InvalidKeyShare)?;
        let secret = p521::ecdh::diffie_hellman(self.key.0.to_nonzero_scalar(), point.as_affine());
        Ok(SharedSecret::from(&secret.raw_secret_bytes()[..]))
    }

    fn pub_key(&self) -> &[u8] {
        &self.public
    }

    fn group(&self) -> NamedGroup {
        KeyExchange::GROUP
    }
}
