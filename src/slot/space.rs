//! How the address space that the process has is divided among slots.
//!
//! There is usually more than enough. Under `ulimit -v`, or on a kernel with 39-bit addresses, there are fewer slots,
//! and runs wait for one.

use std::io;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::stack::STRIDE;
use crate::limits::{Limits, MAX_SLOTS, MIB};
use crate::system;

/// With room for fewer slots than this, heaps are given less room to spare.
const FEW_SLOTS: usize = 64;

struct Plan {
    slots: usize,
    is_tight: bool,
    /// What all heaps may reserve together.
    heap_bytes: usize,
}

/// The other half of the free address space is left to Node.
static PLAN: LazyLock<Plan> = LazyLock::new(|| Plan::within(system::allowances().address_bytes / 2));
static RESERVED_BY_HEAPS: AtomicUsize = AtomicUsize::new(0);

/// Room for the limit, for an overdraft, for holes between blocks, and for the image with its libraries.
fn heap_size(limit: usize, is_tight: bool) -> usize {
    if is_tight { limit + limit / 2 + 32 * MIB } else { 3 * limit + 128 * MIB }
}

impl Plan {
    fn within(bytes: usize) -> Self {
        let slots_that_fit = |is_tight| bytes / (STRIDE + heap_size(Limits::default().memory_bytes(), is_tight));
        let is_tight = slots_that_fit(false) < FEW_SLOTS;
        // One for a long run and one for short ones.
        let slots = slots_that_fit(is_tight).clamp(2, MAX_SLOTS);
        Self { slots, is_tight, heap_bytes: bytes.saturating_sub(slots * STRIDE) }
    }
}

/// How many slots can exist at once.
pub fn max_slots() -> usize {
    PLAN.slots
}

/// One heap's part of the address space, given back on drop.
pub struct HeapSpace {
    pub bytes: usize,
}

impl HeapSpace {
    /// For runs that may hold up to `limit` bytes. A first heap is never refused, but may be smaller than it should be.
    pub fn claim(limit: usize) -> io::Result<Self> {
        let bytes = heap_size(limit, PLAN.is_tight).min(PLAN.heap_bytes.max(64 * MIB));
        let add = |total: usize| (total == 0 || total + bytes <= PLAN.heap_bytes).then_some(total + bytes);
        match RESERVED_BY_HEAPS.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add) {
            Ok(_) => Ok(Self { bytes }),
            Err(_) => Err(io::Error::other("the process has too little address space")),
        }
    }
}

impl Drop for HeapSpace {
    fn drop(&mut self) {
        RESERVED_BY_HEAPS.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

#[test]
fn every_slot_of_a_plan_fits() {
    let limit = Limits::default().memory_bytes();
    for address_bits in [32, 36, 39, 47] {
        let bytes = (1 << address_bits) / 2;
        let plan = Plan::within(bytes);
        let slots = plan.slots;
        assert_eq!(slots == MAX_SLOTS, address_bits == 47);
        assert!(slots * heap_size(limit, plan.is_tight) <= plan.heap_bytes);
        assert!(slots * STRIDE + plan.heap_bytes <= bytes);
    }
}
