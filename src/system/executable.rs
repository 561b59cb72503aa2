//! Memory for machine code. It is writable, and then executable, but never both.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::instruction_cache::flush_instruction_cache;
use super::{commit, release, reserve};

const CACHE_LINE: usize = 64;

pub struct Executable {
    start: *mut u8,
    len: usize,
    /// Of the code, in its first page.
    offset: usize,
}

// SAFETY: the pages belong to no thread, and nothing writes to them once they are made.
unsafe impl Send for Executable {}
// SAFETY: as above.
unsafe impl Sync for Executable {}

impl Executable {
    pub fn new(code: &[u8]) -> io::Result<Self> {
        let len = code.len().next_multiple_of(page_size());
        // Functions that all began a page would compete for the same few sets of the processor's caches.
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let places = (len - code.len()) / CACHE_LINE + 1;
        let offset = MADE.fetch_add(11, Ordering::Relaxed) % places * CACHE_LINE;
        let memory = Self { start: reserve(len)?, len, offset };
        // SAFETY: the range is the reservation just made, which has room for the code.
        unsafe {
            commit(memory.start, len)?;
            memory.start.add(offset).copy_from_nonoverlapping(code.as_ptr(), code.len());
            make_executable(memory.start, len)?;
            flush_instruction_cache(std::slice::from_raw_parts(memory.address(), code.len()));
        }
        Ok(memory)
    }

    pub fn address(&self) -> *const u8 {
        self.start.wrapping_add(self.offset)
    }

    /// From the code's address to the end of its last page.
    pub fn extent(&self) -> usize {
        self.len - self.offset
    }

    /// What it takes, in whole pages.
    pub fn bytes(&self) -> usize {
        self.len
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: the reservation is ours.
        unsafe { release(self.start, self.len) };
    }
}

#[cfg(unix)]
fn page_size() -> usize {
    // SAFETY: it only reads a setting, which every system has.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

/// It is the same on every processor that Windows runs on.
#[cfg(windows)]
fn page_size() -> usize {
    4096
}

/// # Safety
/// The caller owns the range, which is committed.
unsafe fn make_executable(start: *mut u8, len: usize) -> io::Result<()> {
    #[cfg(unix)]
    // SAFETY: passed on to the caller.
    let is_done = unsafe { libc::mprotect(start.cast(), len, libc::PROT_READ | libc::PROT_EXEC) } == 0;
    #[cfg(windows)]
    // SAFETY: passed on to the caller.
    let is_done = unsafe {
        use windows_sys::Win32::System::Memory::{PAGE_EXECUTE_READ, VirtualProtect};
        VirtualProtect(start.cast(), len, PAGE_EXECUTE_READ, &mut 0) != 0
    };
    if is_done { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[test]
fn code_is_counted_in_whole_pages() {
    for (len, pages) in [(1, 1), (page_size(), 1), (page_size() + 1, 2)] {
        assert_eq!(Executable::new(&vec![0; len]).unwrap().bytes(), pages * page_size());
    }
}
