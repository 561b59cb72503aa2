//! Compiles hot functions to machine code. docs/compiler.md describes how, and why it is safe.
//!
//! | module | where it runs | its job |
//! | --- | --- | --- |
//! | `runtime` | inside a slot | the engine's hooks: counting, watching, linking, entering and leaving code |
//! | `function`, `feedback`, `age`, `cache` | shared | what is kept of a function from run to run |
//! | `queue`, `code` | the compiler's thread | taking turns, and making executable memory |
//! | `events` | anywhere | telling a developer what the compiler did, and why |
//! | `bytecode`, `inlining`, `translate` | the compiler's thread | from a copy of the bytecode to Cranelift's IR |

mod age;
mod bytecode;
mod cache;
mod code;
mod events;
mod feedback;
mod function;
mod inlining;
mod intrinsic;
mod limits;
mod queue;
#[allow(unsafe_code)]
mod runtime;
#[cfg(test)]
mod tests;
mod translate;
mod types;

use napi_derive::napi;
use serde::Deserialize;

pub use cache::Pins;
pub use runtime::{install_probe, with_compiler};

#[napi(string_enum = "lowercase")]
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
pub enum JitMode {
    Off,
    #[default]
    On,
    /// For testing: each function is compiled whole before its first call, and the run waits for that.
    Exhaustive,
    /// For testing: each function is compiled after one watched call or turn, and again as it deoptimizes.
    Speculative,
}

impl JitMode {
    fn is_forced(self) -> bool {
        matches!(self, Self::Exhaustive | Self::Speculative)
    }

    /// For after a panic. Users are better served by the interpreter, but a test would then pass with a broken compiler.
    fn abort_if_testing(self) {
        if self.is_forced() || crate::debug::switches().probe {
            crate::debug::abort(|| "The compiler has panicked".to_owned());
        }
    }
}
