//! Address space on Linux and macOS. Each `unsafe fn` takes a page-aligned range within one reservation.

use std::io;
use std::ptr::null_mut;

const ANONYMOUS: libc::c_int = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
const READ_WRITE: libc::c_int = libc::PROT_READ | libc::PROT_WRITE;

pub fn reserve(len: usize) -> io::Result<*mut u8> {
    // SAFETY: a new mapping at an address of the kernel's choice disturbs nothing.
    let start = unsafe { libc::mmap(null_mut(), len, libc::PROT_NONE, ANONYMOUS, -1, 0) };
    if start == libc::MAP_FAILED {
        return Err(io::Error::last_os_error());
    }
    // A huge page would make every idle slot cost megabytes, and a forked child has no use for guests' data.
    #[cfg(target_os = "linux")]
    for advice in [libc::MADV_NOHUGEPAGE, libc::MADV_DONTFORK] {
        // SAFETY: advice on our own mapping, which changes none of its contents.
        unsafe { libc::madvise(start, len, advice) };
    }
    Ok(start.cast())
}

pub unsafe fn release(start: *mut u8, len: usize) {
    // SAFETY: the caller owns the reservation and is done with it.
    unsafe { libc::munmap(start.cast(), len) };
}

pub unsafe fn commit(start: *mut u8, len: usize) -> io::Result<()> {
    // SAFETY: the caller owns the range.
    if unsafe { libc::mprotect(start.cast(), len, READ_WRITE) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub unsafe fn prefer_huge_pages(start: *mut u8, len: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: advice on the caller's range, which changes none of its contents.
    unsafe {
        libc::madvise(start.cast(), len, libc::MADV_HUGEPAGE);
    }
}

/// Locked memory cannot be given back.
unsafe fn give_back(start: *mut u8, len: usize) -> bool {
    // SAFETY: the caller owns the range and is done with its contents.
    unsafe {
        #[cfg(target_os = "linux")]
        return libc::madvise(start.cast(), len, libc::MADV_DONTNEED) == 0;
        #[cfg(not(target_os = "linux"))]
        return libc::mmap(start.cast(), len, READ_WRITE, ANONYMOUS | libc::MAP_FIXED, -1, 0) != libc::MAP_FAILED;
    }
}

/// Zeroes a committed range by giving its pages back.
pub unsafe fn discard(start: *mut u8, len: usize) {
    // SAFETY: the caller owns the range and is done with its contents.
    unsafe {
        if !give_back(start, len) {
            start.write_bytes(0, len);
        }
    }
}

pub unsafe fn commit_stack(floor: *mut u8, len: usize, _warm: usize) -> io::Result<()> {
    // SAFETY: passed on to the caller.
    unsafe { commit(floor, len) }
}

pub unsafe fn shrink_stack(floor: *mut u8, unused: usize) {
    // SAFETY: passed on to the caller.
    unsafe { give_back(floor, unused) };
}

pub unsafe fn reset_stack(floor: *mut u8, len: usize, warm: usize) {
    // SAFETY: passed on to the caller.
    unsafe { give_back(floor, len - warm) };
}
