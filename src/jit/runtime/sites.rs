//! The table through which one piece of shared code reaches the atoms, constants and shapes of one heap.

use std::mem::offset_of;

use quickjs as qjs;
use quickjs::layout as c;

use super::snapshot::RawBytecode;
use super::{address_of, helpers};
use crate::engine::Value;
use crate::engine::raw::{context, owned};
use crate::jit::bytecode::{Constant, FunctionBytecode};
use crate::jit::code::{Code, Site};

/// The C `JitSite`.
#[repr(C)]
struct RawSite {
    /// Two ids of shapes, an epoch, and what was found.
    cache: [u64; 4],
    constant: u64,
    offset: u32,
    atom: qjs::JSAtom,
}

/// This is no epoch and no id. A shape or a function that has been given none has zero.
const UNKNOWN: u64 = u64::MAX;
const EMPTY: RawSite = RawSite { cache: [UNKNOWN; _], constant: 0, offset: 0, atom: 0 };

const _: () = assert!(c::SITE_OWN_ID == offset_of!(RawSite, cache));
const _: () = assert!(size_of::<RawSite>() == c::SITE && offset_of!(RawSite, offset) == c::SITE_OFFSET);
const _: () = assert!(offset_of!(RawSite, constant) == c::SITE_CONSTANT && offset_of!(RawSite, atom) == c::SITE_ATOM);

pub struct SiteTable {
    pub code: &'static Code,
    /// A raw pointer, since the code writes to the table while this is borrowed.
    table: *mut [RawSite],
    /// The strings that were made for the table.
    strings: Vec<Value>,
}

fn payload(value: &qjs::JSValue) -> u64 {
    // SAFETY: the engine writes all eight bytes of a payload.
    unsafe { value.u.uint64 }
}

impl SiteTable {
    /// `code` was made from a snapshot of this function.
    pub fn new(function: RawBytecode, code: &'static Code) -> Self {
        let table = Box::into_raw(code.plan.sites.iter().map(|_| EMPTY).collect());
        let mut sites = Self { code, table, strings: Vec::new() };
        sites.fill(None, function);
        sites
    }

    /// The index of the site at this address, if it is in the table.
    pub fn index_of(&self, site: *const u8) -> Option<usize> {
        Some(site.addr().wrapping_sub(self.address().addr()) / c::SITE).filter(|&index| index < self.table.len())
    }

    /// Lets the code that is inlined at this site serve `function`, of which `snapshot` is one, unless it was made for
    /// another function or serves one already.
    pub fn admit_callee(&mut self, index: usize, function: RawBytecode, snapshot: &FunctionBytecode) -> bool {
        let Site::Callee(callee) = self.code.plan.sites[index].site else { unreachable!("the code asks for no other") };
        // SAFETY: the table is live, and the code that writes to it is waiting for this call.
        let id = unsafe { &mut (*self.table)[index].cache[0] };
        let is_admitted = *id == UNKNOWN && self.code.plan.callees[callee] == *snapshot;
        if is_admitted {
            *id = function.id();
            self.fill(Some(index), function);
        }
        is_admitted
    }

    /// The sites of the code's own function, or of the one that is inlined at `callee`.
    fn fill(&mut self, callee: Option<usize>, function: RawBytecode) {
        let strings = &mut self.strings;
        let mut string = |atom| {
            // SAFETY: the atom is live, and the result is a new reference.
            strings.push(unsafe { owned(qjs::JS_AtomToString(context(), atom)) });
            strings[strings.len() - 1].address() as u64
        };
        for (index, planned) in self.code.plan.sites.iter().enumerate().filter(|(_, each)| each.callee == callee) {
            let (constant, atom) = match planned.site {
                Site::Constant(Constant::Payload(payload)) => (payload, 0),
                Site::Constant(Constant::Atom(offset)) => (string(function.atom_at(offset as usize)), 0),
                Site::Constant(Constant::EmptyString) => (string(c::JS_ATOM_empty_string as u32), 0),
                Site::Constant(Constant::Pool(index)) => (payload(&function.constants()[index]), 0),
                Site::Constant(Constant::Bytecode) => (function.code().as_ptr().addr() as u64, 0),
                Site::Constant(Constant::Intrinsic(intrinsic)) => (address_of(intrinsic) as u64, 0),
                Site::Name(offset) => (0, function.atom_at(offset as usize)),
                Site::Predefined(atom) => (0, atom as u32),
                Site::Key | Site::Literal | Site::Callee(_) => continue,
            };
            // SAFETY: the table is live, and no code has used this site yet.
            unsafe { (*self.table)[index] = RawSite { constant, atom, ..EMPTY } };
        }
    }

    pub fn address(&self) -> *mut u8 {
        self.table.cast()
    }
}

impl Drop for SiteTable {
    fn drop(&mut self) {
        // SAFETY: `new` made the box. Its function is being freed, so the code is not running.
        let table = unsafe { Box::from_raw(self.table) };
        for (raw, planned) in table.iter().zip(&self.code.plan.sites).filter(|(raw, _)| raw.constant != 0) {
            match planned.site {
                // SAFETY: such a site holds a reference to its key.
                Site::Key => unsafe { helpers::jit_forget_key(context(), raw.constant) },
                // SAFETY: such a site holds a reference to its shape.
                Site::Literal => unsafe { helpers::jit_forget_literal(context(), raw.constant) },
                _ => {}
            }
        }
    }
}
