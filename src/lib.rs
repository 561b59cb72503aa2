//! The addon's exports. Only the package's own host layer calls them, with arguments that it has validated.

#![deny(unsafe_code)]

mod boundary;
mod catalog;
mod debug;
#[allow(unsafe_code)]
mod engine;
mod error;
mod execute;
mod fdlibm;
mod guest;
mod jit;
mod limits;
#[allow(clippy::disallowed_types, reason = "it never runs inside a slot")]
mod port;
mod run;
#[allow(clippy::disallowed_types, reason = "it never runs inside a slot")]
mod scheduler;
#[allow(unsafe_code)]
#[allow(clippy::disallowed_types, reason = "it builds the crossings that inside code uses instead")]
mod slot;
mod source;
#[allow(clippy::disallowed_types, reason = "it never runs inside a slot")]
mod sync;
#[allow(unsafe_code)]
#[allow(clippy::disallowed_types, reason = "it never runs inside a slot")]
mod system;
mod text;

use napi_derive::napi;

/// The version of the package that this binary was built for.
#[napi]
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The default of each limit, as JSON.
#[napi(catch_unwind)]
pub fn default_limits() -> String {
    serde_json::to_string(&limits::Limits::default()).expect("limits are plain data")
}

/// The error for a limit that the host layer has applied, given the option's value.
#[napi(catch_unwind)]
pub fn refusal(refusal: error::Refusal, limit: f64) -> port::ReportedError {
    refusal.at(limit as usize).into()
}

/// The error of a run that was aborted.
#[napi(catch_unwind)]
pub fn abort_error() -> port::ReportedError {
    error::Failure::aborted().into()
}

/// Replaces this process with `program`, without its descriptors past stderr and unable to set up an io_uring.
#[napi(catch_unwind)]
pub fn restart_clean(program: String, args: Vec<String>) -> napi::Result<()> {
    Err(system::restart_clean(&program, &args).into())
}

/// Takes files, sockets and new processes away from this process, for good.
#[napi(catch_unwind)]
pub fn lock_down() -> napi::Result<()> {
    Ok(system::lock_down()?)
}
