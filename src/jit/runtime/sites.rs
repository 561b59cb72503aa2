//! The table through which one piece of shared code reaches the atoms, constants and shapes of one heap.

use std::mem::offset_of;

use quickjs as qjs;
use quickjs::layout as c;

use super::snapshot::RawBytecode;
use super::{address_of, helpers};
use crate::engine::Value;
use crate::engine::raw::{context, owned};
use crate::jit::bytecode::Constant;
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

const _: () = assert!(size_of::<RawSite>() == c::SITE && offset_of!(RawSite, offset) == c::SITE_OFFSET);
const _: () = assert!(offset_of!(RawSite, constant) == c::SITE_CONSTANT && offset_of!(RawSite, atom) == c::SITE_ATOM);

pub struct SiteTable {
    pub code: &'static Code,
    /// A raw pointer, since the code writes to the table while this is borrowed.
    table: *mut [RawSite],
    /// The strings that were made for the table.
    _strings: Vec<Value>,
}

fn payload(value: &qjs::JSValue) -> u64 {
    // SAFETY: the engine writes all eight bytes of a payload.
    unsafe { value.u.uint64 }
}

impl SiteTable {
    /// `code` was made from a snapshot of this function.
    pub fn new(function: RawBytecode, code: &'static Code) -> Self {
        let mut strings = Vec::new();
        let mut string = |atom| {
            // SAFETY: the atom is live, and the result is a new reference.
            strings.push(unsafe { owned(qjs::JS_AtomToString(context(), atom)) });
            strings[strings.len() - 1].address() as u64
        };
        let fill = |site: &Site| {
            let (constant, atom) = match *site {
                Site::Constant(Constant::Payload(payload)) => (payload, 0),
                Site::Constant(Constant::Atom(offset)) => (string(function.atom_at(offset as usize)), 0),
                Site::Constant(Constant::EmptyString) => (string(c::JS_ATOM_empty_string as u32), 0),
                Site::Constant(Constant::Pool(index)) => (payload(&function.constants()[index]), 0),
                Site::Constant(Constant::Bytecode) => (function.code().as_ptr().addr() as u64, 0),
                Site::Constant(Constant::Intrinsic(intrinsic)) => (address_of(intrinsic) as u64, 0),
                Site::Name(offset) => (0, function.atom_at(offset as usize)),
                Site::Predefined(atom) => (0, atom as u32),
                Site::Key | Site::Literal => (0, 0),
            };
            // This is no epoch and no shape's id. A shape that has been given none has zero.
            RawSite { cache: [u64::MAX; _], constant, offset: 0, atom }
        };
        let table = Box::into_raw(code.plan.sites.iter().map(fill).collect());
        Self { code, table, _strings: strings }
    }

    pub fn address(&self) -> *mut u8 {
        self.table.cast()
    }
}

impl Drop for SiteTable {
    fn drop(&mut self) {
        // SAFETY: `new` made the box. Its function is being freed, so the code is not running.
        let table = unsafe { Box::from_raw(self.table) };
        for (raw, site) in table.iter().zip(&self.code.plan.sites).filter(|(raw, _)| raw.constant != 0) {
            match site {
                // SAFETY: such a site holds a reference to its key.
                Site::Key => unsafe { helpers::jit_forget_key(context(), raw.constant) },
                // SAFETY: such a site holds a reference to its shape.
                Site::Literal => unsafe { helpers::jit_forget_literal(context(), raw.constant) },
                _ => {}
            }
        }
    }
}
