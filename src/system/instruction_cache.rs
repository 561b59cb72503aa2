//! An arm64 processor does not notice by itself that memory now holds other instructions. An x64 one does.

/// For a thread that is about to run code which another has written and flushed.
pub fn discard_fetched_instructions() {
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the barrier changes no register or memory.
    unsafe {
        std::arch::asm!("isb", options(nostack, preserves_flags));
    }
}

#[cfg(not(target_arch = "aarch64"))]
pub fn flush_instruction_cache(_code: &[u8]) {}

#[cfg(all(target_arch = "aarch64", target_os = "linux"))]
pub fn flush_instruction_cache(code: &[u8]) {
    unsafe extern "C" {
        fn __clear_cache(start: *const u8, end: *const u8);
    }
    let range = code.as_ptr_range();
    // SAFETY: the range is mapped and readable.
    unsafe { __clear_cache(range.start, range.end) };
}

#[cfg(all(target_arch = "aarch64", target_os = "macos"))]
pub fn flush_instruction_cache(code: &[u8]) {
    unsafe extern "C" {
        fn sys_icache_invalidate(start: *const u8, len: usize);
    }
    // SAFETY: the range is mapped and readable.
    unsafe { sys_icache_invalidate(code.as_ptr(), code.len()) };
}
