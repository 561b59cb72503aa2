//! Strings, read and made without a conversion.

use rquickjs::qjs;

use super::reference_count;
use crate::engine::runtime::engine;
use crate::engine::{ErrorType, Js, Value, throw};
use crate::text::Str;

#[repr(C)]
struct RawString {
    /// The top bit says that the units are 16 bits wide.
    len: u32,
    /// Bits 28 and 29 say where the units are.
    bits: u32,
    hash_next: u32,
    weak_references: usize,
    /// With its assertions on, the engine links its strings in a list. Each of ours is a list by itself.
    #[cfg(not(feature = "no-engine-assertions"))]
    links: [*const std::ffi::c_void; 2],
}

#[repr(C)]
struct RawSlice {
    parent: *const RawString,
    start_in_bytes: u32,
}

const WIDE: u32 = 1 << 31;

/// # Safety
/// `string` has the tag of a flat string.
#[inline]
pub(in crate::engine) unsafe fn units_of(string: &Value) -> Str<'_> {
    // SAFETY: the units follow the header, lie in the parent of a slice, or are pointed at, as the kind says. The
    // engine appends in place only to a string that has no other reference.
    unsafe {
        let raw = string.0.u.ptr.cast_const().cast::<RawString>();
        let units: *const u8 = match (*raw).bits >> 28 & 3 {
            0 => raw.add(1).cast(),
            1 => {
                let slice = &*raw.add(1).cast::<RawSlice>();
                slice.parent.add(1).cast::<u8>().add(slice.start_in_bytes as usize)
            }
            _ => raw.add(1).cast::<*const u8>().read(),
        };
        let len = ((*raw).len & !WIDE) as usize;
        if (*raw).len & WIDE == 0 {
            Str::Latin1(std::slice::from_raw_parts(units, len))
        } else {
            Str::Utf16(std::slice::from_raw_parts(units.cast(), len))
        }
    }
}

/// The C interface has no way to make a string from Latin-1.
#[inline]
pub(in crate::engine) fn new_string(text: Str) -> Js {
    const MAX_LEN: usize = (1 << 30) - 1;
    let len = text.len();
    if len > MAX_LEN {
        return Err(throw(ErrorType::RangeError, "Invalid string length"));
    }
    let wide = matches!(text, Str::Utf16(units) if units.iter().any(|&unit| unit > 0xFF));
    let size = size_of::<RawString>() + if wide { len * 2 } else { len + 1 };
    // SAFETY: the block has room for the header, the units and, after narrow ones, a terminator, as the engine's own do.
    unsafe {
        let raw = qjs::js_malloc_rt(engine().runtime, size as _).cast::<RawString>();
        *reference_count(raw.cast()) = 1;
        raw.write(RawString {
            len: len as u32 | if wide { WIDE } else { 0 },
            bits: 0,
            hash_next: 0,
            weak_references: 0,
            #[cfg(not(feature = "no-engine-assertions"))]
            links: [(&raw const (*raw).links).cast(); 2],
        });
        let bytes = raw.add(1).cast::<u8>();
        match text {
            Str::Latin1(units) => bytes.copy_from_nonoverlapping(units.as_ptr(), len),
            Str::Utf16(units) if wide => bytes.cast::<u16>().copy_from_nonoverlapping(units.as_ptr(), len),
            Str::Utf16(units) => units.iter().enumerate().for_each(|(at, &unit)| bytes.add(at).write(unit as u8)),
        }
        if !wide {
            bytes.add(len).write(0);
        }
        Ok(Value::from_raw(qjs::JS_MKPTR(qjs::JS_TAG_STRING, raw.cast())))
    }
}
