//! The fuzz target for certificates, in files and in the store.

use std::sync::LazyLock;

use super::record::Record;
use crate::domain::fuzz::check;
use crate::domain::seal::with_checksum;
use crate::features::https::certificate::Certificate;

/// A certificate and its key.
static PAIR: LazyLock<String> = LazyLock::new(|| {
    let made = rcgen::generate_simple_self_signed(["fuzz.test".into()]).expect("it is a name");
    made.cert.pem() + &made.signing_key.serialize_pem()
});

/// Reads the bytes as a stored record, and as the beginning of a file that ends with a good pair.
pub(crate) fn certificate(bytes: &[u8]) {
    check(&with_checksum(bytes.to_vec()), Record::decode, Record::encode);
    let file = [bytes, PAIR.as_bytes()].concat();
    let (outcome, text) = (Certificate::read(&file, &file), String::from_utf8_lossy(bytes));
    if !text.contains("-----") && !text.contains("ENCRYPTED") {
        assert_eq!(outcome.err(), None, "text that is not PEM must hide nothing");
    }
}
