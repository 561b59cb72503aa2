//! Copies a function's bytecode out of its heap.

use std::ffi::{CStr, c_void};
use std::hash::BuildHasher;

use quickjs as qjs;
use quickjs::layout as c;
use rustc_hash::FxBuildHasher;

use super::helpers;
use crate::debug;
use crate::engine::Value;
use crate::engine::raw::{bit_field, context, field, owned};
use crate::jit::bytecode::FunctionBytecode;
use crate::jit::code::Entry;
use crate::jit::events::Refusal;
use crate::jit::limits::{MAX_BYTECODE, MAX_FRAME};
use crate::jit::types::Types;

/// The C `JitOpcodeFacts`.
#[repr(C)]
pub struct OpcodeFacts {
    size: u8,
    pops: u8,
    pushes: u8,
    format: u8,
}

#[derive(Clone, Copy)]
pub struct Opcode {
    pub number: i32,
    /// In bytes, with its operands.
    pub size: usize,
    pub pops: usize,
    pub pushes: usize,
    pub format: i32,
}

impl Opcode {
    fn of(number: u8) -> Self {
        let OpcodeFacts { size, pops, pushes, format } = helpers::jit_opcode(number);
        Self {
            number: number.into(),
            size: size.into(),
            pops: pops.into(),
            pushes: pushes.into(),
            format: format.into(),
        }
    }

    /// Each with its offset.
    pub fn all_in(code: &[u8]) -> impl Iterator<Item = (usize, Self)> {
        let at = |pc: usize| Some((pc, Self::of(*code.get(pc)?)));
        std::iter::successors(at(0), move |(pc, opcode)| at(pc + opcode.size))
    }

    pub fn name(self) -> &'static str {
        // SAFETY: the names are string literals.
        unsafe { CStr::from_ptr(helpers::jit_opcode_name(self.number as u8)) }.to_str().expect("names are ASCII")
    }

    fn starts_with_atom(self) -> bool {
        (c::OP_FMT_atom..=c::OP_FMT_atom_label_u16).contains(&self.format)
    }
}

/// A `JSFunctionBytecode` that is live for as long as this is used: the engine passes it to a hook.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct RawBytecode(*mut c_void);

impl RawBytecode {
    /// For as long as `function` lives. `None` unless it is a plain function of the guest's.
    pub fn of(function: &Value) -> Option<Self> {
        // SAFETY: the value keeps the object alive.
        function.is_object().then(|| unsafe { Self::of_object(function.address() as *mut _) })?
    }

    /// # Safety
    /// `object` is live.
    pub unsafe fn of_object(object: *mut c_void) -> Option<Self> {
        // SAFETY: every object has a class, and one of this class has the field.
        unsafe {
            let class = i32::from(*field::<u16>(object, c::OBJECT_CLASS));
            (class == c::JS_CLASS_BYTECODE_FUNCTION).then(|| *field(object, c::FUNCTION_BYTECODE))
        }
    }

    /// No other function in this run has it, not even once this one is freed.
    pub fn id(self) -> u64 {
        // SAFETY: the field is a number that only we use.
        let id = unsafe { &mut *field::<u64>(self.0, c::BYTECODE_ID) };
        if *id == 0 {
            super::session().last_id.update(|last| last + 1);
            *id = super::session().last_id.get();
        }
        *id
    }

    /// # Safety
    /// The structure has a `T` at `offset`.
    unsafe fn get<T: Copy>(self, offset: usize) -> T {
        // SAFETY: passed on to the caller.
        unsafe { *field(self.0, offset) }
    }

    /// # Safety
    /// The structure has a pointer at `offset`, to `count` items.
    unsafe fn items<'a, T>(self, offset: usize, count: usize) -> &'a [T] {
        // SAFETY: passed on to the caller. With no items the pointer may be null.
        unsafe { if count == 0 { &[] } else { std::slice::from_raw_parts(self.get(offset), count) } }
    }

    pub fn code<'a>(self) -> &'a [u8] {
        // SAFETY: these fields are the code and its length.
        unsafe { self.items(c::BYTECODE_CODE, self.get::<u32>(c::BYTECODE_LENGTH) as usize) }
    }

    pub fn constants<'a>(self) -> &'a [qjs::JSValue] {
        // SAFETY: these fields are the pool and its length.
        unsafe { self.items(c::BYTECODE_CONSTANTS, self.get::<u32>(c::BYTECODE_CONSTANT_COUNT) as usize) }
    }

    pub fn atom_at(self, offset: usize) -> qjs::JSAtom {
        u32::from_le_bytes(*self.code()[offset..].first_chunk().expect("an atom follows the opcode"))
    }

    pub(super) fn link(self) -> *mut *mut super::link::LinkedFunction {
        // SAFETY: the field is a pointer that only we use.
        unsafe { field(self.0, c::BYTECODE_LINK) }
    }

    pub fn heat(self, entry: Entry) -> i32 {
        // SAFETY: there is a counter for each entry.
        unsafe { *field::<i32>(self.0, c::BYTECODE_HEAT).add(entry as usize) }
    }

    pub fn set_heat(self, entry: Entry, heat: i32) {
        // SAFETY: there is a counter for each entry.
        unsafe { *field::<i32>(self.0, c::BYTECODE_HEAT).add(entry as usize) = heat };
    }

    /// # Safety
    /// `code` was made from this function for this entry, `sites` was filled in for it, and both last as long as the
    /// function or the run does.
    pub unsafe fn install(self, entry: Entry, code: *const u8, sites: *mut u8) {
        // SAFETY: there is a pointer to each for each entry.
        unsafe {
            *field(self.0, c::BYTECODE_SITES + entry.offset()) = sites;
            *field(self.0, c::BYTECODE_ENTRIES + entry.offset()) = code;
        }
    }

    /// A hash of the function's text and position.
    fn origin(self) -> u64 {
        // SAFETY: these fields are read as what they are.
        unsafe {
            let has_source = !self.get::<*const u8>(c::BYTECODE_SOURCE).is_null();
            let source_length = if has_source { self.get::<u32>(c::BYTECODE_SOURCE_LENGTH) as usize } else { 0 };
            let source = self.items::<u8>(c::BYTECODE_SOURCE, source_length.min(MAX_BYTECODE));
            FxBuildHasher.hash_one((source, [self.get::<u32>(c::BYTECODE_LINE), self.get(c::BYTECODE_COLUMN)]))
        }
    }

    /// The function's name, and a hash that tells it from others of that name. Empty unless someone watches the compiler.
    pub fn label(self) -> String {
        if !debug::switches().watch_compiler() {
            return String::new();
        }
        // SAFETY: the field is an atom that the function holds, or zero, and the string is a new reference.
        let name = unsafe {
            let atom: qjs::JSAtom = self.get(c::BYTECODE_NAME);
            (atom != 0).then(|| owned(qjs::JS_AtomToString(context(), atom)))
        };
        let name = name.and_then(|name| name.to_utf8().ok()).unwrap_or_default();
        format!("{}#{:08x}", name.escape_debug(), self.origin() as u32)
    }

    /// Whether this heap has code for the entry.
    pub fn is_linked(self, entry: Entry) -> bool {
        // SAFETY: there is a pointer for each entry.
        !unsafe { self.get::<*const u8>(c::BYTECODE_ENTRIES + entry.offset()) }.is_null()
    }

    pub fn snapshot(self) -> Result<FunctionBytecode, Refusal> {
        // SAFETY: each of these fields has 16 bits.
        let count = |offset| usize::from(unsafe { self.get::<u16>(offset) });
        let argument_count = count(c::BYTECODE_ARGUMENT_COUNT);
        let stack_size = count(c::BYTECODE_STACK_SIZE);
        let local_count = argument_count + count(c::BYTECODE_VARIABLE_COUNT);
        if self.code().len() > MAX_BYTECODE {
            return Err(Refusal::TooLong);
        }
        if local_count + stack_size > MAX_FRAME {
            return Err(Refusal::FrameTooLarge);
        }
        let mut code = self.code().to_vec();
        for (pc, _) in Opcode::all_in(self.code()).filter(|(_, opcode)| opcode.starts_with_atom()) {
            // SAFETY: the bytecode holds a reference to the atom.
            let kind = unsafe { helpers::jit_atom_kind(context(), self.atom_at(pc + 1)) };
            code[pc + 1..][..size_of::<u32>()].copy_from_slice(&kind.to_le_bytes());
        }
        // SAFETY: there is a definition for each local, and the other fields are read as what they are.
        unsafe {
            let definitions: *mut c_void = self.get(c::BYTECODE_LOCALS);
            let is_captured = |local| bit_field(definitions.byte_add(local * c::LOCAL), c::LOCAL_IS_CAPTURED) == 1;
            Ok(FunctionBytecode {
                code,
                constants: self.constants().iter().map(|constant| Types::of(constant.tag as i32)).collect(),
                is_captured: (0..local_count).map(is_captured).collect(),
                argument_count,
                stack_size,
                reference_count: count(c::BYTECODE_REFERENCE_COUNT),
                is_strict: bit_field(self.0, c::BYTECODE_IS_STRICT) == 1,
                origin: self.origin(),
                label: self.label(),
            })
        }
    }
}
