//! A safe interface to the QuickJS that lives in the current slot.
//!
//! A slot has one runtime with one context, which is never torn down, so nothing here takes a context: each function
//! finds it through the slot, and panics anywhere else. Values cannot leave the slot, being neither `Send` nor `Sync`.

#[cfg(feature = "checked-heap")]
mod audit;
mod bigint;
mod bytes;
mod contents;
mod decimal;
mod error_hook;
mod frames;
mod function;
mod layout;
mod locals;
mod lookup;
mod memory;
mod object;
mod opaque;
mod originals;
mod overriding;
mod primitive;
mod private;
mod promise;
pub mod raw;
mod regexp;
mod runtime;
mod script;
mod string;
mod untouched;
mod value;

pub use contents::Collection;
pub use error_hook::{ErrorHooks, ErrorOrigin, ErrorReport, set_error_hooks};
pub use frames::{CodePlace, FailingOperation, Frame, find_frame};
pub use function::{Args, Native, source_of_caller};
pub use layout::{Class, Shape};
pub use object::{Atom, Attributes};
pub use originals::{find as find_built_in, originals};
pub use primitive::Hint;
pub use private::PrivateField;
pub use promise::{Deferred, PromiseState, first_unhandled_rejection, run_jobs};
pub use regexp::RegExp;
pub use runtime::{
    boot, check_stack, collect_if_overdrawn, global, local, postpone_collection, session, session_local,
    set_stack_limit, with_session,
};
pub use script::{Bytecode, Script};
pub use string::{JsString, other_case};
pub use untouched::{capture_built_ins, is_exec_untouched, is_regexp_untouched};
pub use value::{ErrorType, Js, Thrown, Type, Value, throw};
