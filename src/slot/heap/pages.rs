//! A heap's address range and its image.
//!
//! ```text
//! | image: copied back | dirtied by the run: zeroed, or given back if there is much | never touched |
//! 0                 image.len()                                                    used          reserved
//! ```
//!
//! A clean range holds the image and zeroes. A dirty one differs from that only below `used`.

use std::cell::{Cell, OnceCell};
use std::io;

use crate::limits::{KIB, MIB};
use crate::slot::control::step_outside;
use crate::slot::{Charge, Ending, end};
use crate::system;

/// This much always stays resident between runs.
const WARM: usize = 2 * MIB;
/// Up to this much stays until [`Pages::trim`], since a run with a large payload is often followed by another.
const LUKEWARM: usize = 24 * MIB;
/// The size of a huge page, which the system can supply for one fault.
const COMMIT_STEP: usize = 2 * MIB;
const CHARGE_STEP: usize = 256 * KIB;

pub struct Pages {
    mapping: *mut u8,
    pub start: *mut u8,
    pub reserved: usize,
    committed: Cell<usize>,
    used: Cell<usize>,
    /// How far earlier runs have left pages resident.
    resident: Cell<usize>,
    image: OnceCell<Box<[u8]>>,
    charge: Charge,
    pub budget: Cell<usize>,
}

impl Pages {
    /// Reserves `reserved` bytes, of which the first `used` are taken at once.
    pub fn new(reserved: usize, used: usize) -> io::Result<Self> {
        let reserved = reserved.next_multiple_of(COMMIT_STEP);
        let mapping = system::reserve(reserved + COMMIT_STEP)?;
        let pages = Self {
            mapping,
            start: mapping.map_addr(|address| address.next_multiple_of(COMMIT_STEP)),
            reserved,
            committed: Cell::new(COMMIT_STEP),
            used: Cell::new(used),
            resident: Cell::new(0),
            image: OnceCell::new(),
            charge: Charge::default(),
            budget: Cell::new(0),
        };
        // SAFETY: both ranges lie in the reservation just made.
        unsafe {
            system::commit(pages.start, COMMIT_STEP)?;
            system::prefer_huge_pages(pages.start.add(WARM), reserved - WARM);
        }
        Ok(pages)
    }

    pub fn used(&self) -> usize {
        self.used.get()
    }

    fn image(&self) -> &[u8] {
        self.image.get().map_or(&[], |image| image)
    }

    pub fn has_image(&self) -> bool {
        self.image.get().is_some()
    }

    /// Takes the next `size` bytes, or ends the run.
    pub fn take(&self, size: usize) -> *mut u8 {
        let (before, after) = (self.used(), self.used().saturating_add(size));
        if after > self.reserved {
            end(Ending::Memory);
        }
        let held = after.next_multiple_of(CHARGE_STEP) + self.image().len();
        if (held > self.charge.bytes() || after > self.committed.get()) && !step_outside(|| self.obtain(after, held)) {
            end(Ending::Budget);
        }
        self.used.set(after);
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
        self.start.wrapping_add(before)
    }

    fn obtain(&self, used: usize, held: usize) -> bool {
        if !self.charge.raise(held, self.budget.get()) {
            return false;
        }
        let (committed, wanted) = (self.committed.get(), used.next_multiple_of(COMMIT_STEP));
        if wanted > committed {
            // SAFETY: `take` checked that the range lies in the reservation.
            if unsafe { system::commit(self.start.add(committed), wanted - committed) }.is_err() {
                return false;
            }
            self.committed.set(wanted);
        }
        true
    }

    pub fn keep_image(&self) {
        // SAFETY: the used range is committed, and no code runs on the slot meanwhile.
        let image = unsafe { std::slice::from_raw_parts(self.start, self.used()) };
        assert!(self.image.set(image.into()).is_ok(), "a slot has one image");
        self.charge.set(self.charge.bytes() + image.len());
    }

    /// # Safety
    /// Nothing may point into the range but what the image itself holds.
    pub unsafe fn restore(&self) {
        let image = self.image.get().expect("the slot has an image");
        let used = self.used.replace(image.len());
        self.resident.set(self.resident.get().max(used));
        if used > LUKEWARM {
            // SAFETY: passed on to the caller.
            unsafe { self.trim() };
        }
        // SAFETY: both ranges are committed, and the caller vouches that they are unused.
        unsafe {
            self.start.copy_from_nonoverlapping(image.as_ptr(), image.len());
            self.start.add(image.len()).write_bytes(0, used.min(self.resident.get()) - image.len());
        }
    }

    /// Gives back the pages past the warm part.
    ///
    /// # Safety
    /// Nothing past the image is in use.
    pub unsafe fn trim(&self) {
        let (warm, resident) = (self.image().len().next_multiple_of(WARM), self.resident.get());
        if resident > warm {
            // SAFETY: the range is committed, and the caller vouches that it is unused.
            unsafe { system::discard(self.start.add(warm), resident.next_multiple_of(COMMIT_STEP) - warm) };
            self.resident.set(warm);
            self.charge.set(warm + self.image().len());
        }
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        // SAFETY: the reservation is ours, and its slot is gone.
        unsafe { system::release(self.mapping, self.reserved + COMMIT_STEP) };
    }
}

/// Feeds the allocator from the range.
pub struct Supply(pub *const Pages);

// SAFETY: it moves between threads only with the slot that owns the pages.
unsafe impl Send for Supply {}

// SAFETY: `take` hands out each committed byte once, and nothing is ever taken back.
unsafe impl dlmalloc::Allocator for Supply {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        // SAFETY: the allocator lives in the pages, so they are alive.
        (unsafe { &*self.0 }.take(size), size, 0)
    }

    fn remap(&self, _block: *mut u8, _old: usize, _new: usize, _can_move: bool) -> *mut u8 {
        std::ptr::null_mut()
    }

    fn free_part(&self, _block: *mut u8, _old: usize, _new: usize) -> bool {
        false
    }

    fn free(&self, _block: *mut u8, _size: usize) -> bool {
        false
    }

    fn can_release_part(&self, _flags: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        4 * KIB
    }
}
