//! Shares the short strings that a large document repeats, such as statuses and country codes. The guest then has less
//! memory to hold, and less to fetch from it.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::engine::{Js, JsString, Value};
use crate::text::{Str, either_width};

const MAX_SHARED_LEN: usize = 12;
/// In units of the document. A smaller one fits in the processor's cache anyway.
const WORTH_SHARING_FROM: usize = 64 * 1024;
const ENTRIES: usize = 2048;

/// The last string for each hash, beside the whole hash, so that a miss does not have to look at the string.
pub struct Strings(Vec<Option<(u64, JsString)>>);

impl Strings {
    pub fn for_document(len: usize) -> Self {
        Self(if len >= WORTH_SHARING_FROM { vec![None; ENTRIES] } else { Vec::new() })
    }

    #[inline]
    pub fn value(&mut self, text: Str) -> Js {
        if text.len() > MAX_SHARED_LEN || self.0.is_empty() {
            return Value::text(text);
        }
        let hash = either_width!(Str, text, units => FxBuildHasher.hash_one(units));
        match &mut self.0[hash as usize % ENTRIES] {
            Some((known_hash, known)) if *known_hash == hash && known.units().compare(text).is_eq() => {
                Ok(known.clone().into())
            }
            entry => Ok(entry.insert((hash, Value::text(text)?.to_string()?)).1.clone().into()),
        }
    }
}
