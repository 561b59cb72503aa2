//! Rust's global allocator: the slot's heap for inside code, the system's for all other code.
//! So native work counts against a run's memory limit, holds no allocator lock, and leaks nothing when dropped.

use std::alloc::{GlobalAlloc, Layout, System};

use super::control::{Control, step_outside};
use super::heap::Heap;

struct SlotOrSystem;

#[global_allocator]
static ALLOCATOR: SlotOrSystem = SlotOrSystem;

#[inline]
fn heap_for_new_blocks() -> Option<&'static Heap> {
    Control::inside().map(|control| &control.heap)
}

#[inline]
fn heap_of(block: *mut u8) -> Option<&'static Heap> {
    Control::current().map(|control| &control.heap).filter(|heap| heap.contains(block))
}

// SAFETY: a block goes back to the allocator whose range holds it, and a slot's block is only ever used on that
// slot's stack (the module's rule 2).
unsafe impl GlobalAlloc for SlotOrSystem {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        match heap_for_new_blocks() {
            Some(heap) => heap.allocate(layout),
            // SAFETY: the caller's contract is the system allocator's.
            None => unsafe { System.alloc(layout) },
        }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match heap_of(block) {
            // SAFETY: the block came from this heap, with this size.
            Some(heap) => unsafe { heap.free(block, layout.size()) },
            // SAFETY: the block came from the system, with this layout.
            None => step_outside(|| unsafe { System.dealloc(block, layout) }),
        }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match heap_of(block) {
            // SAFETY: the block came from this heap, with this layout.
            Some(heap) if heap_for_new_blocks().is_some() => unsafe { heap.reallocate(block, layout, size) },
            // Outside code may hold a lock, so it must not meet the run's limit.
            // SAFETY: the same, and the new block is as large as what is copied.
            Some(heap) => unsafe {
                let moved = System.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    heap.free(block, layout.size());
                }
                moved
            },
            // SAFETY: the block came from the system, with this layout.
            None => step_outside(|| unsafe { System.realloc(block, layout, size) }),
        }
    }
}
