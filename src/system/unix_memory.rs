//! Address space on Linux and macOS. Each `unsafe fn` takes a page-aligned range within one reservation.

use std::io;
use std::ptr::null_mut;

use super::allowances;

const ANONYMOUS: libc::c_int = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
const READ_WRITE: libc::c_int = libc::PROT_READ | libc::PROT_WRITE;

pub fn reserve(len: usize) -> io::Result<*mut u8> {
    // SAFETY: a new mapping at an address of the kernel's choice disturbs nothing.
    unsafe { map_inaccessible(null_mut(), len, 0) }
}

unsafe fn map_inaccessible(start: *mut u8, len: usize, flags: libc::c_int) -> io::Result<*mut u8> {
    // SAFETY: the caller owns the range, or asks for a new one.
    let start = unsafe { libc::mmap(start.cast(), len, libc::PROT_NONE, ANONYMOUS | flags, -1, 0) };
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

/// Tells whether the range may now be given huge pages.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub unsafe fn use_huge_pages(start: *mut u8, len: usize, is_wanted: bool) -> bool {
    #[cfg(target_os = "linux")]
    {
        let advice = if is_wanted { libc::MADV_HUGEPAGE } else { libc::MADV_NOHUGEPAGE };
        // SAFETY: advice on the caller's range, which changes none of its contents.
        unsafe { libc::madvise(start.cast(), len, advice) == 0 && is_wanted }
    }
    #[cfg(not(target_os = "linux"))]
    false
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

/// Makes a range inaccessible again, if that frees anything that is counted. Tells whether it did.
unsafe fn uncommit(start: *mut u8, len: usize) -> bool {
    // Only a new mapping gives back what strict overcommit has set aside.
    // SAFETY: the caller owns the range and is done with its contents.
    allowances().is_commit_counted && unsafe { map_inaccessible(start, len, libc::MAP_FIXED) }.is_ok()
}

/// Gives a range's pages back. It holds zeroes once it is committed again.
pub unsafe fn decommit(start: *mut u8, len: usize) {
    // SAFETY: passed on to the caller.
    unsafe {
        if !uncommit(start, len) {
            discard(start, len);
        }
    }
}

/// Readies a stack to be run on. `kept` is how much of it, from the base, is ready already.
pub unsafe fn open_stack(floor: *mut u8, len: usize, kept: usize, _warm: usize) -> io::Result<()> {
    // SAFETY: passed on to the caller.
    unsafe { commit(floor, len - kept) }
}

/// Gives back the unused end of a paused stack, and tells whether the stack is still open.
pub unsafe fn shrink_stack(floor: *mut u8, unused: usize) -> bool {
    // SAFETY: passed on to the caller.
    unsafe {
        if uncommit(floor, unused) {
            return false;
        }
        give_back(floor, unused);
    }
    true
}

/// Gives back all but the warm part of an empty stack, and tells whether it is still open.
pub unsafe fn reset_stack(floor: *mut u8, len: usize, warm: usize) -> bool {
    // SAFETY: passed on to the caller.
    unsafe { shrink_stack(floor, len - warm) }
}
