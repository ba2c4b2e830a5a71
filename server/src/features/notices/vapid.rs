//! Proving to a push service that a message comes from this server (RFC 8292).
//!
//! `web-push-native` can do this too, but only with a library for every kind of JWT, RSA among them.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use hyper::Uri;
use jiff::Timestamp;
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING as ES256, EcdsaKeyPair, KeyPair};
use serde_json::json;

/// Half of the most that is allowed, which leaves room for a wrong clock.
const LIFETIME_S: i64 = 12 * 60 * 60;

pub(super) struct Vapid(EcdsaKeyPair);

impl Vapid {
    /// A new key, as it is stored.
    pub(super) fn generate() -> Option<Vec<u8>> {
        Some(EcdsaKeyPair::generate_pkcs8(&ES256, &SystemRandom::new()).ok()?.as_ref().to_vec())
    }

    pub(super) fn read(stored: &[u8]) -> Option<Self> {
        EcdsaKeyPair::from_pkcs8(&ES256, stored, &SystemRandom::new()).ok().map(Self)
    }

    pub(super) fn public_key(&self) -> String {
        BASE64.encode(self.0.public_key())
    }

    pub(super) fn authorization(&self, endpoint: &Uri, contact: &str) -> Option<String> {
        let audience = format!("{}://{}", endpoint.scheme()?, endpoint.authority()?);
        let expires = Timestamp::now().as_second() + LIFETIME_S;
        let parts = [
            json!({"typ": "JWT", "alg": "ES256"}),
            json!({"aud": audience, "exp": expires, "sub": contact}),
        ];
        let signed = parts.map(|part| BASE64.encode(part.to_string())).join(".");
        let signature = BASE64.encode(self.0.sign(&SystemRandom::new(), signed.as_bytes()).ok()?);
        Some(format!("vapid t={signed}.{signature}, k={}", self.public_key()))
    }
}
