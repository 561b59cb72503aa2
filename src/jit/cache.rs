//! The functions that are kept, found by their bytecode, and the bound on all that they hold.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::bytecode::Bytecode;
use super::function::Function;
use crate::jit::limits::{BUDGET_PARTS, MAX_KEPT_BYTES};
use crate::slot::{Charge, Guarded};

static FUNCTIONS: Guarded<Option<LruCache<u64, Arc<Function>, FxBuildHasher>>> = Guarded::new(None);
/// Of all functions, including those that have left the cache and that a run still holds.
static TOTAL_BYTES: AtomicUsize = AtomicUsize::new(0);

/// A function's part of the bound, and of the memory budget.
pub struct Weight {
    charge: Guarded<Charge>,
    budget: usize,
}

/// The most that all functions may hold, under this memory budget.
pub fn room(budget: usize) -> usize {
    MAX_KEPT_BYTES.min(budget / BUDGET_PARTS)
}

impl Weight {
    /// Makes room by dropping the functions that were used longest ago. False if that is not enough.
    pub fn add(&self, bytes: usize) -> bool {
        while TOTAL_BYTES.load(Relaxed) + bytes > room(self.budget) {
            if !FUNCTIONS.with(|functions| functions.as_mut().and_then(LruCache::pop_lru).is_some()) {
                return false;
            }
        }
        TOTAL_BYTES.fetch_add(bytes, Relaxed);
        self.charge.with(|charge| charge.set(charge.bytes() + bytes));
        true
    }
}

impl Drop for Weight {
    fn drop(&mut self) {
        TOTAL_BYTES.fetch_sub(self.charge.lock().bytes(), Relaxed);
    }
}

/// The functions that a run uses. It keeps them, and so their code, alive for as long as it may be in that code.
#[derive(Default)]
pub struct Pins(Guarded<Vec<Arc<Function>>>);

impl Pins {
    /// The function for this bytecode, and its place among the pins. For use outside.
    pub fn pin(&self, bytecode: &Bytecode, budget: usize) -> Option<(*const Function, usize)> {
        let function = find_or_add(bytecode, budget)?;
        let address = Arc::as_ptr(&function);
        let mut pins = self.0.lock();
        pins.push(function);
        Some((address, pins.len() - 1))
    }

    /// For use outside.
    pub fn get(&self, place: usize) -> Arc<Function> {
        self.0.lock()[place].clone()
    }
}

fn find_or_add(bytecode: &Bytecode, budget: usize) -> Option<Arc<Function>> {
    let hash = FxBuildHasher.hash_one(bytecode);
    let known = FUNCTIONS.lock().as_mut().and_then(|functions| functions.get(&hash).cloned());
    known.filter(|known| known.bytecode == *bytecode).or_else(|| {
        let weight = Weight { charge: Guarded::default(), budget };
        let bytes = 2 * size_of::<Function>() + bytecode.code.len() + size_of_val(bytecode.constants.as_slice());
        let function =
            weight.add(bytes + bytecode.local_count()).then(|| Arc::new(Function::new(bytecode.clone(), weight)))?;
        FUNCTIONS
            .lock()
            .get_or_insert_with(|| LruCache::unbounded_with_hasher(FxBuildHasher))
            .put(hash, function.clone());
        Some(function)
    })
}
