//! Checks the ECDSA signatures that ring cannot: those by a P-521 key, and those over SHA-512.

use p521::ecdsa::signature::hazmat::PrehashVerifier;
use rustls::SignatureScheme;
use rustls::pki_types::{AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm, alg_id};
use sha2::{Digest, Sha256, Sha384, Sha512};

/// TLS 1.3 ties a scheme to one curve, and rustls takes the first algorithm of the scheme for it.
pub(super) static ALGORITHMS: [Ecdsa; 5] = [
    Ecdsa(Curve::P521, Hash::Sha512),
    Ecdsa(Curve::P521, Hash::Sha384),
    Ecdsa(Curve::P521, Hash::Sha256),
    Ecdsa(Curve::P384, Hash::Sha512),
    Ecdsa(Curve::P256, Hash::Sha512),
];

#[derive(Debug)]
pub(super) struct Ecdsa(Curve, Hash);

#[derive(Debug)]
enum Curve {
    P256,
    P384,
    P521,
}

#[derive(Debug)]
enum Hash {
    Sha256,
    Sha384,
    Sha512,
}

impl Ecdsa {
    pub(super) fn scheme(&self) -> SignatureScheme {
        match self.1 {
            Hash::Sha256 => SignatureScheme::ECDSA_NISTP256_SHA256,
            Hash::Sha384 => SignatureScheme::ECDSA_NISTP384_SHA384,
            Hash::Sha512 => SignatureScheme::ECDSA_NISTP521_SHA512,
        }
    }
}

impl SignatureVerificationAlgorithm for Ecdsa {
    fn verify_signature(&self, key: &[u8], message: &[u8], signature: &[u8]) -> Result<(), InvalidSignature> {
        let hash = match self.1 {
            Hash::Sha256 => Sha256::digest(message).to_vec(),
            Hash::Sha384 => Sha384::digest(message).to_vec(),
            Hash::Sha512 => Sha512::digest(message).to_vec(),
        };
        macro_rules! verify {
            ($curve:ident) => {
                $curve::ecdsa::VerifyingKey::from_sec1_bytes(key).and_then(|key| {
                    key.verify_prehash(&hash, &$curve::ecdsa::Signature::from_der(signature)?)
                })
            };
        }
        let verified = match self.0 {
            Curve::P256 => verify!(p256),
            Curve::P384 => verify!(p384),
            Curve::P521 => verify!(p521),
        };
        verified.map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        match self.0 {
            Curve::P256 => alg_id::ECDSA_P256,
            Curve::P384 => alg_id::ECDSA_P384,
            Curve::P521 => alg_id::ECDSA_P521,
        }
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        match self.1 {
            Hash::Sha256 => alg_id::ECDSA_SHA256,
            Hash::Sha384 => alg_id::ECDSA_SHA384,
            Hash::Sha512 => alg_id::ECDSA_SHA512,
        }
    }
}
