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
use crate::slot::space::HeapSpace;
use crate::slot::{Charge, Ending, Stop, ceiling, end, is_memory_plentiful, pause};
use crate::system;

/// This much always stays resident between runs.
const WARM: usize = 2 * MIB;
/// Up to this much stays until [`Pages::trim`], since a run with a large payload is often followed by another.
const LUKEWARM: usize = 64 * MIB;
/// The size of a huge page, which the system can supply for one fault.
const COMMIT_STEP: usize = 2 * MIB;
const CHARGE_STEP: usize = 256 * KIB;

pub struct Pages {
    mapping: *mut u8,
    pub start: *mut u8,
    pub reserved: usize,
    _space: HeapSpace,
    committed: Cell<usize>,
    used: Cell<usize>,
    /// What `used` is to become, once the budget has room.
    wanted: Cell<usize>,
    /// Past the warm part, the system may supply a whole huge page for one byte.
    has_huge_pages: Cell<bool>,
    /// How far earlier runs have left pages resident.
    resident: Cell<usize>,
    image: OnceCell<Box<[u8]>>,
    charge: Charge,
    pub budget: Cell<usize>,
    /// See [`crate::slot::Slot::promise`].
    pub promised: Cell<usize>,
}

impl Pages {
    /// Reserves the space, of which the first `used` bytes are taken at once.
    pub fn new(space: HeapSpace, used: usize) -> io::Result<Self> {
        // One step is lost to aligning the start.
        let reserved = (space.bytes / COMMIT_STEP - 1) * COMMIT_STEP;
        let mapping = system::reserve(reserved + COMMIT_STEP)?;
        let pages = Self {
            mapping,
            start: mapping.map_addr(|address| address.next_multiple_of(COMMIT_STEP)),
            reserved,
            _space: space,
            wanted: Cell::new(0),
            has_huge_pages: Cell::new(false),
            promised: Cell::new(usize::MAX),
            committed: Cell::new(COMMIT_STEP),
            used: Cell::new(used),
            resident: Cell::new(0),
            image: OnceCell::new(),
            charge: Charge::default(),
            budget: Cell::new(0),
        };
        // SAFETY: the range lies in the reservation just made.
        unsafe { system::commit(pages.start, COMMIT_STEP)? };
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

    pub fn held_bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// What the body holds, or is waiting to hold, apart from pages that earlier runs left resident.
    pub fn needed_bytes(&self) -> usize {
        self.cost_of(self.used().max(self.wanted.get()))
    }

    /// The memory that it takes to use this much of the range.
    fn cost_of(&self, used: usize) -> usize {
        let step = if used > WARM && self.has_huge_pages.get() { COMMIT_STEP } else { CHARGE_STEP };
        used.next_multiple_of(step) + self.image().len()
    }

    /// Takes the next `size` bytes. Waits until the budget has room for them, and ends the run if the range has none.
    pub fn take(&self, size: usize) -> *mut u8 {
        let before = self.used();
        let after = before.saturating_add(size);
        if after > self.reserved {
            end(Ending::Memory);
        }
        if self.cost_of(after) > self.charge.bytes() || after > self.committed.get() {
            self.wanted.set(after);
            while !step_outside(|| self.obtain_wanted()) {
                pause(Stop::ShortOfMemory);
            }
        }
        self.used.set(after);
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
        self.start.wrapping_add(before)
    }

    /// Charges and commits what [`Pages::take`] is waiting for, if there is room.
    pub fn obtain_wanted(&self) -> bool {
        let wanted = self.wanted.get();
        let budget = self.budget.get();
        let committed = self.committed.get();
        if wanted > committed && committed <= self.warm_bytes() {
            self.choose_page_size();
        }
        let cost = self.cost_of(wanted);
        let is_promised = cost <= self.promised.get();
        if !self.charge.raise_within(cost, if is_promised { ceiling(cost, budget) } else { budget / 2 }) {
            return false;
        }
        if wanted > committed {
            let more = wanted.next_multiple_of(COMMIT_STEP) - committed;
            // SAFETY: `take` checked that the range lies in the reservation.
            if unsafe { system::commit(self.start.add(committed), more) }.is_err() {
                return false;
            }
            self.committed.set(committed + more);
        }
        true
    }

    /// Huge pages save most faults, but waste a megabyte for each run. So they are used while memory is plentiful.
    /// The choice covers only what is not committed yet.
    fn choose_page_size(&self) {
        let committed = self.committed.get();
        let is_plentiful = is_memory_plentiful(self.budget.get());
        // SAFETY: the range lies in the reservation.
        let is_huge =
            unsafe { system::use_huge_pages(self.start.add(committed), self.reserved - committed, is_plentiful) };
        self.has_huge_pages.set(is_huge);
    }

    /// How much stays committed between runs.
    fn warm_bytes(&self) -> usize {
        self.image().len().next_multiple_of(WARM).max(WARM)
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
        self.wanted.set(0);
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
        let warm = self.warm_bytes();
        let committed = self.committed.get();
        if committed > warm {
            // SAFETY: the range is committed, and the caller vouches that it is unused.
            unsafe { system::decommit(self.start.add(warm), committed - warm) };
            self.committed.set(warm);
            self.resident.set(self.resident.get().min(warm));
        }
        self.charge.set(self.charge.bytes().min(warm + self.image().len()));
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
