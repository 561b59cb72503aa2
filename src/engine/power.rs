//! The `pow` under `**` and `Math.pow`. An operator cannot be replaced from JavaScript, so build.rs has the linker send
//! the engine's calls here.

unsafe extern "C" {
    safe fn __real_pow(base: f64, exponent: f64) -> f64;
}

/// V8 multiplies for a square and takes the root for a half, which libc's `pow` sometimes rounds the other way.
// SAFETY: the name is the one that the linker's `--wrap=pow` asks for, and nothing else defines it.
#[unsafe(no_mangle)]
extern "C" fn __wrap_pow(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        0.5 if base > 0.0 => base.sqrt(),
        _ => __real_pow(base, exponent),
    }
}
