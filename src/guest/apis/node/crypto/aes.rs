//! AES in its four modes, a piece at a time. Each piece gives the same bytes as OpenSSL's does.

use std::cell::RefCell;

use aes::cipher::block_padding::{Padding, Pkcs7};
use aes::cipher::consts::U16;
use aes::cipher::{
    BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, KeyInit, StreamCipher,
};
use aes::{Aes128, Aes192, Aes256, Block};

use super::gcm::Gcm;
use crate::engine::{Args, Js, Value};
use crate::guest::apis::node::{bytes_or_undefined, contents, data};

pub const BLOCK_BYTES: usize = 16;

pub trait Aes: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + KeyInit + 'static {}
impl<T: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + KeyInit + 'static> Aes for T {}

/// Encrypts or decrypts the next part of a message in place.
pub type Transform<T> = Box<dyn FnMut(&mut [T])>;

enum Mode {
    /// CBC and ECB, which hold back what is not yet a whole block.
    Blocks {
        transform: Transform<Block>,
        held: Vec<u8>,
    },
    Counter(Transform<u8>),
    Gcm(Box<Gcm>),
}

struct Cipher {
    mode: Mode,
    is_decrypting: bool,
}

impl Mode {
    fn new<A: Aes>(name: &str, is_decrypting: bool, key: &[u8], iv: &[u8]) -> Option<Self> {
        let aes = A::new_from_slice(key).ok()?;
        let transform: Transform<Block> = match (name, is_decrypting) {
            ("ecb", false) => Box::new(move |blocks| aes.encrypt_blocks(blocks)),
            ("ecb", true) => Box::new(move |blocks| aes.decrypt_blocks(blocks)),
            ("cbc", false) => {
                let mut cbc = cbc::Encryptor::inner_iv_slice_init(aes, iv).ok()?;
                Box::new(move |blocks| cbc.encrypt_blocks(blocks))
            }
            ("cbc", true) => {
                let mut cbc = cbc::Decryptor::inner_iv_slice_init(aes, iv).ok()?;
                Box::new(move |blocks| cbc.decrypt_blocks(blocks))
            }
            ("ctr", _) => {
                let mut ctr = ctr::Ctr128BE::from_core(ctr::CtrCore::inner_iv_slice_init(aes, iv).ok()?);
                return Some(Self::Counter(Box::new(move |bytes| ctr.apply_keystream(bytes))));
            }
            _ => return Some(Self::Gcm(Box::new(Gcm::new(aes, iv)))),
        };
        Some(Self::Blocks { transform, held: Vec::new() })
    }
}

impl Cipher {
    fn update(&mut self, mut bytes: Vec<u8>, is_padded: bool) -> Vec<u8> {
        match &mut self.mode {
            Mode::Counter(transform) => transform(&mut bytes),
            Mode::Gcm(gcm) if self.is_decrypting => gcm.decrypt(&mut bytes),
            Mode::Gcm(gcm) => gcm.encrypt(&mut bytes),
            Mode::Blocks { transform, held } => {
                bytes.splice(..0, held.drain(..));
                // The last whole block may be the one with the padding.
                let available = bytes.len().saturating_sub(usize::from(self.is_decrypting && is_padded));
                *held = bytes.split_off(available - available % BLOCK_BYTES);
                transform(Block::slice_as_chunks_mut(&mut bytes).0);
            }
        }
        bytes
    }

    /// The rest of the output, or for GCM the tag.
    fn finish(&mut self, is_padded: bool) -> Option<Vec<u8>> {
        let (transform, held) = match &mut self.mode {
            Mode::Counter(_) => return Some(Vec::new()),
            Mode::Gcm(gcm) => return Some(gcm.tag().to_vec()),
            Mode::Blocks { transform, held } => (transform, held),
        };
        if is_padded && !self.is_decrypting {
            let length = held.len();
            held.resize(BLOCK_BYTES, 0);
            Pkcs7::raw_pad(held, length);
        }
        let (blocks, []) = Block::slice_as_chunks_mut(held) else { return None };
        transform(blocks);
        if !is_padded || !self.is_decrypting {
            return Some(held.clone());
        }
        Some(Pkcs7::raw_unpad(blocks.first()?).ok()?.to_vec())
    }
}

pub fn start(args: Args) -> Js {
    let name = args[0].to_utf8()?;
    let is_decrypting = args[1].is_truthy();
    let key = data(&args[2])?;
    let new_mode = match key.len() {
        16 => Mode::new::<Aes128>,
        24 => Mode::new::<Aes192>,
        _ => Mode::new::<Aes256>,
    };
    let mode = new_mode(&name, is_decrypting, &key, &data(&args[3])?);
    mode.map_or(Ok(Value::UNDEFINED), |mode| Value::opaque(RefCell::new(Cipher { mode, is_decrypting })))
}

/// False if it is too late, or the mode has no such thing.
pub fn add_associated_data(args: Args) -> Js {
    let bytes = data(&args[1])?;
    match &mut contents::<RefCell<Cipher>>(&args[0])?.borrow_mut().mode {
        Mode::Gcm(gcm) => Ok(gcm.add_associated_data(&bytes).into()),
        _ => Ok(false.into()),
    }
}

pub fn update(args: Args) -> Js {
    let input = data(&args[1])?;
    let output = contents::<RefCell<Cipher>>(&args[0])?.borrow_mut().update(input, args[2].is_truthy());
    Value::bytes(&output)
}

pub fn finish(args: Args) -> Js {
    let output = contents::<RefCell<Cipher>>(&args[0])?.borrow_mut().finish(args[1].is_truthy());
    bytes_or_undefined(output)
}
