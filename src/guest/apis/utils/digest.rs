//! Hashes and HMACs, by the algorithm's name.

use hmac::SimpleHmac;
use hmac::digest::{Digest, FixedOutput, KeyInit, Update, common::BlockSizeUser};

use crate::engine::{ErrorType, Js, throw};

pub trait Hasher {
    fn update(&mut self, data: &[u8]);
    fn finish(self: Box<Self>) -> Vec<u8>;
    fn copy(&self) -> Box<dyn Hasher>;
}

impl<T: Update + FixedOutput + Clone + 'static> Hasher for T {
    fn update(&mut self, data: &[u8]) {
        Update::update(self, data);
    }

    fn finish(self: Box<Self>) -> Vec<u8> {
        self.finalize_fixed().to_vec()
    }

    fn copy(&self) -> Box<dyn Hasher> {
        Box::new(self.clone())
    }
}

impl dyn Hasher {
    /// An HMAC if there is a key.
    pub fn new(algorithm: &str, key: Option<&[u8]>) -> Js<Box<Self>> {
        Ok(match algorithm.to_ascii_lowercase().replacen('-', "", 1).as_str() {
            "md5" => start::<md5::Md5>(key),
            "sha1" => start::<sha1::Sha1>(key),
            "sha256" => start::<sha2::Sha256>(key),
            "sha384" => start::<sha2::Sha384>(key),
            "sha512" => start::<sha2::Sha512>(key),
            _ => {
                let message =
                    format!("Unknown hash algorithm {algorithm:.100}: use md5, sha1, sha256, sha384 or sha512");
                return Err(throw(ErrorType::Error, message));
            }
        })
    }
}

pub fn start<D: Digest + BlockSizeUser + Hasher + Clone + 'static>(key: Option<&[u8]>) -> Box<dyn Hasher> {
    match key {
        Some(key) => Box::new(SimpleHmac::<D>::new_from_slice(key).expect("an HMAC takes a key of any length")),
        None => Box::new(D::new()),
    }
}
