//! GCM, as NIST SP 800-38D joins the `ctr` and `ghash` crates. The `aes-gcm` crate joins the same two, but takes only a
//! whole message and an IV whose length is known when compiling. Node's users rely on neither being so.

use aes::Block;
use aes::cipher::{InnerIvInit, StreamCipher};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;

use super::aes::{Aes, BLOCK_BYTES, Transform};

const USUAL_IV_BYTES: usize = 12;

pub struct Gcm {
    keystream: Transform<u8>,
    /// The first block of the keystream, which hides the tag.
    tag_mask: Block,
    hash: GHash,
    /// Input for the hash that is not yet a whole block.
    unhashed: Vec<u8>,
    associated_bytes: usize,
    message_bytes: usize,
}

fn lengths_block(first_bytes: usize, second_bytes: usize) -> Block {
    ((first_bytes as u128 * 8) << 64 | (second_bytes as u128 * 8)).to_be_bytes().into()
}

impl Gcm {
    pub fn new(aes: impl Aes, iv: &[u8]) -> Self {
        let mut hash_key = Block::default();
        aes.encrypt_block(&mut hash_key);
        let hash = GHash::new(&hash_key);

        let mut counter = Block::default();
        if iv.len() == USUAL_IV_BYTES {
            counter[..USUAL_IV_BYTES].copy_from_slice(iv);
            counter[BLOCK_BYTES - 1] = 1;
        } else {
            let mut iv_hash = hash.clone();
            iv_hash.update_padded(iv);
            iv_hash.update(&[lengths_block(0, iv.len())]);
            counter = iv_hash.finalize();
        }
        let mut ctr = ctr::Ctr32BE::from_core(ctr::CtrCore::inner_iv_init(aes, &counter));
        let mut tag_mask = Block::default();
        ctr.apply_keystream(&mut tag_mask);

        let keystream = Box::new(move |bytes: &mut [u8]| ctr.apply_keystream(bytes));
        Self { keystream, tag_mask, hash, unhashed: Vec::new(), associated_bytes: 0, message_bytes: 0 }
    }

    /// False once the message has begun.
    pub fn add_associated_data(&mut self, bytes: &[u8]) -> bool {
        if self.message_bytes == 0 {
            self.associated_bytes += bytes.len();
            self.absorb(bytes);
        }
        self.message_bytes == 0
    }

    pub fn encrypt(&mut self, bytes: &mut [u8]) {
        (self.keystream)(bytes);
        self.absorb_message(bytes);
    }

    pub fn decrypt(&mut self, bytes: &mut [u8]) {
        self.absorb_message(bytes);
        (self.keystream)(bytes);
    }

    pub fn tag(&mut self) -> Block {
        self.end_section();
        self.hash.update(&[lengths_block(self.associated_bytes, self.message_bytes)]);
        let mut tag = self.hash.clone().finalize();
        tag.iter_mut().zip(self.tag_mask).for_each(|(byte, mask)| *byte ^= mask);
        tag
    }

    fn absorb_message(&mut self, ciphertext: &[u8]) {
        if self.message_bytes == 0 && !ciphertext.is_empty() {
            self.end_section();
        }
        self.message_bytes += ciphertext.len();
        self.absorb(ciphertext);
    }

    fn absorb(&mut self, bytes: &[u8]) {
        let (completing, bytes) = bytes.split_at(bytes.len().min(BLOCK_BYTES - self.unhashed.len()));
        self.unhashed.extend_from_slice(completing);
        if self.unhashed.len() == BLOCK_BYTES {
            self.end_section();
            let (blocks, rest) = Block::slice_as_chunks(bytes);
            self.hash.update(blocks);
            self.unhashed.extend_from_slice(rest);
        }
    }

    /// The associated data and the message are each filled up to whole blocks.
    fn end_section(&mut self) {
        self.hash.update_padded(&self.unhashed);
        self.unhashed.clear();
    }
}
