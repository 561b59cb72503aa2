//! What the interpreter has seen at each instruction. It only guides the compiler: compiled code checks all of it.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use quickjs::layout as c;

use super::types::Types;

/// Operands are counted from the top of the stack.
pub const WATCHED_OPERANDS: usize = 3;

#[derive(Clone, Copy, Default, PartialEq, Hash)]
pub struct Seen {
    /// For an instruction that updates a local, the last is that local.
    pub operands: [Types; WATCHED_OPERANDS],
    pub result: Types,
    /// A bit for each kind that occurred: where a property was found, an indexed object's class, or a callee.
    pub kinds: u64,
    /// The key of the one function that was called here, or one of the two below.
    pub callee: u64,
    pub is_reached: bool,
    /// Something happened here that the instruction's fast path does not cover.
    pub is_irregular: bool,
}

pub const NO_CALLEE: u64 = 0;
/// There were several, or one that cannot be inlined.
pub const ANY_CALLEE: u64 = u64::MAX;

/// The kinds of a property. One that is not the object's own is inherited or missing, and a store adds it.
pub const OWN: u32 = c::JIT_OWN as u32;
pub const NOT_OWN: u32 = c::JIT_NOT_OWN as u32;
pub const OWN_ACCESSOR: u32 = c::JIT_OWN_ACCESSOR as u32;
pub const INHERITED_ACCESSOR: u32 = c::JIT_INHERITED_ACCESSOR as u32;
/// Both kinds of accessor, as bits.
pub const ACCESSORS: u64 = 1 << OWN_ACCESSOR | 1 << INHERITED_ACCESSOR;
pub const TYPED_LENGTH: u32 = 8;
pub const ARRAY_LENGTH: u32 = 9;
/// The kinds of a `for…of` or of destructuring.
pub const BY_INDEX: u32 = 0;
pub const BY_ITERATOR: u32 = 1;
pub const PAST_ELEMENTS: u32 = 2;
pub const BY_CHARACTER: u32 = 3;
/// Of an element that was stored past an array's last. It is past the classes that have fast paths.
pub const APPENDED: u32 = 60;
/// Of a string that is indexed or walked, or of the receiver of `charAt`. It is past the classes and the intrinsics that have fast paths.
pub const WIDE_STRING: u32 = 61;
/// The kinds of a callee, past the intrinsics.
pub const SCRIPT_FUNCTION: u32 = 62;
pub const OTHER_CALLEE: u32 = 63;

impl Seen {
    pub fn has_kind(&self, kind: u32) -> bool {
        self.kinds >> kind & 1 == 1
    }

    /// Whether the code should cover this kind. For an instruction that never ran, any is as likely as another.
    pub fn may_have_kind(&self, kind: u32) -> bool {
        self.has_kind(kind) || !self.is_reached
    }

    /// How many more cases it has than one for each operand, for the result and for the kind.
    pub fn polymorphism(&self) -> usize {
        let types = self.operands.iter().chain([&self.result]).map(|types| types.0.count_ones());
        let more: u32 = types.chain([self.kinds.count_ones()]).map(|count| count.saturating_sub(1)).sum();
        more as usize + usize::from(self.is_irregular)
    }

    pub fn first_kind(&self) -> Option<u32> {
        (self.kinds != 0).then(|| self.kinds.trailing_zeros())
    }
}

const REACHED: u32 = 1;
const IRREGULAR: u32 = 2;

/// A [`Seen`] that runs on any thread add to, without a lock, since they can be dropped at any instruction.
#[derive(Default)]
pub struct Feedback {
    operands: [AtomicU32; WATCHED_OPERANDS],
    result: AtomicU32,
    kinds: AtomicU64,
    callee: AtomicU64,
    flags: AtomicU32,
}

/// Nearly always there is nothing new, and reading is much cheaper than an atomic write.
fn add_bits(bits: &AtomicU32, more: u32) {
    if bits.load(Relaxed) & more != more {
        bits.fetch_or(more, Release);
    }
}

impl Feedback {
    /// Called last, so that the compiler's thread never finds an instruction that was reached without its operands.
    /// Tells whether it is the first time.
    pub fn reach(&self) -> bool {
        let is_first = self.flags.load(Relaxed) & REACHED == 0;
        add_bits(&self.flags, REACHED);
        is_first
    }

    pub fn add_irregularity(&self) {
        add_bits(&self.flags, IRREGULAR);
    }

    pub fn add_operand(&self, index: usize, types: Types) {
        add_bits(&self.operands[index], types.0);
    }

    pub fn add_result(&self, types: Types) {
        add_bits(&self.result, types.0);
    }

    pub fn add_kind(&self, kind: u32) {
        if self.kinds.load(Relaxed) >> kind & 1 == 0 {
            self.kinds.fetch_or(1 << kind, Relaxed);
        }
    }

    /// `key` is asked for only if the answer matters.
    pub fn add_callee(&self, key: impl FnOnce() -> u64) {
        let known = self.callee.load(Relaxed);
        if known != ANY_CALLEE {
            let key = key();
            self.callee.store(if known == NO_CALLEE || known == key { key } else { ANY_CALLEE }, Relaxed);
        }
    }

    pub fn seen(&self) -> Seen {
        let flags = self.flags.load(Acquire);
        Seen {
            operands: self.operands.each_ref().map(|types| Types(types.load(Relaxed))),
            result: Types(self.result.load(Relaxed)),
            kinds: self.kinds.load(Relaxed),
            callee: self.callee.load(Relaxed),
            is_reached: flags & REACHED != 0,
            is_irregular: flags & IRREGULAR != 0,
        }
    }
}
