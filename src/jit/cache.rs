//! The functions that are kept, found by their bytecode, and the bound on all that they hold.
//!
//! A function is a *one-off* until a second run uses it. One-offs can push others out only until they have a quarter of
//! the room, so a flood of new programs leaves the code of the regular ones alone.

use std::hash::BuildHasher;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use lru::LruCache;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::age::Age;
use super::bytecode::FunctionBytecode;
use super::events::{Event, Refusal};
use super::function::Function;
use super::limits::{BUDGET_PARTS, MAX_KEPT_BYTES, ONE_OFF_PARTS};
use crate::slot::{Charge, Guarded};

/// How many functions are looked at to find one that no run holds.
const MAX_EVICTION_TRIES: usize = 64;

type Functions = LruCache<u64, Arc<Function>, FxBuildHasher>;

struct Cache {
    one_offs: Functions,
    reused: Functions,
}

static CACHE: Guarded<Option<Cache>> = Guarded::new(None);
/// These two include the functions that have left the cache and that a run still holds.
static ONE_OFF_BYTES: AtomicUsize = AtomicUsize::new(0);
static REUSED_BYTES: AtomicUsize = AtomicUsize::new(0);

fn with_cache<T>(action: impl FnOnce(&mut Cache) -> T) -> T {
    let empty = || LruCache::unbounded_with_hasher(FxBuildHasher);
    action(CACHE.lock().get_or_insert_with(|| Cache { one_offs: empty(), reused: empty() }))
}

/// The function with this key, if it is kept. Two functions can be made to have the same one. For use outside.
pub fn find(key: u64) -> Option<Arc<Function>> {
    with_cache(|cache| cache.one_offs.peek(&key).or_else(|| cache.reused.peek(&key)).cloned())
}

/// The most that all functions may hold, under this memory budget.
pub fn room(budget: usize) -> usize {
    MAX_KEPT_BYTES.min(budget / BUDGET_PARTS)
}

impl Cache {
    /// Drops one function, for the sake of a one-off or of another. False if there is none that it may.
    fn evict(&mut self, room: usize, is_for_one_off: bool) -> bool {
        if ONE_OFF_BYTES.load(Relaxed) > room / ONE_OFF_PARTS {
            evict_unused(&mut self.one_offs) || (!is_for_one_off && evict_unused(&mut self.reused))
        } else {
            evict_unused(&mut self.reused) || evict_unused(&mut self.one_offs)
        }
    }

    /// The function for a run that has not used it yet. From now on it is no one-off.
    fn reuse(&mut self, hash: u64, bytecode: &FunctionBytecode) -> Option<Arc<Function>> {
        if let Some(function) = self.one_offs.pop(&hash) {
            function.weight.count_as_reused();
            self.reused.put(hash, function);
        }
        self.reused.get(&hash).filter(|function| function.bytecode == *bytecode).cloned()
    }
}

/// Drops the function that was used longest ago. One that a run holds would free nothing, and is passed over.
fn evict_unused(functions: &mut Functions) -> bool {
    for _ in 0..MAX_EVICTION_TRIES.min(functions.len()) {
        let Some((hash, function)) = functions.pop_lru() else { break };
        if Arc::strong_count(&function) == 1 {
            function.report(Event::Evicted);
            return true;
        }
        functions.put(hash, function);
    }
    false
}

/// A function's part of the bound, and of the memory budget.
pub struct Weight {
    charge: Guarded<Charge>,
    is_reused: AtomicBool,
    budget: usize,
}

impl Weight {
    pub fn new(budget: usize, is_reused: bool) -> Self {
        Self { charge: Guarded::default(), is_reused: is_reused.into(), budget }
    }

    pub fn is_reused(&self) -> bool {
        self.is_reused.load(Relaxed)
    }

    fn total(&self) -> &'static AtomicUsize {
        if self.is_reused() { &REUSED_BYTES } else { &ONE_OFF_BYTES }
    }

    /// Makes room by dropping other functions.
    pub fn add(&self, bytes: usize) -> Result<(), Refusal> {
        let room = room(self.budget);
        while ONE_OFF_BYTES.load(Relaxed) + REUSED_BYTES.load(Relaxed) + bytes > room {
            if !crate::slot::outside(|| with_cache(|cache| cache.evict(room, !self.is_reused()))) {
                return Err(Refusal::NoRoom);
            }
        }
        self.charge.with(|charge| {
            self.total().fetch_add(bytes, Relaxed);
            charge.set(charge.bytes() + bytes);
        });
        Ok(())
    }

    fn count_as_reused(&self) {
        let charge = self.charge.lock();
        self.total().fetch_sub(charge.bytes(), Relaxed);
        self.is_reused.store(true, Relaxed);
        self.total().fetch_add(charge.bytes(), Relaxed);
    }
}

impl Drop for Weight {
    fn drop(&mut self) {
        self.total().fetch_sub(self.charge.lock().bytes(), Relaxed);
    }
}

/// The functions that a run uses. It keeps them, and so their code, alive for as long as it may be in that code.
#[derive(Default)]
pub struct Pins(Guarded<FxHashMap<u64, Arc<Function>>>);

impl Pins {
    /// Shows `read` the function for this bytecode, which lasts as long as the pins do. For use outside.
    pub fn pin<T>(&self, bytecode: &FunctionBytecode, budget: usize, read: fn(&Function) -> T) -> Option<T> {
        let hash = FxBuildHasher.hash_one(bytecode);
        let mut pins = self.0.lock();
        if let Some(pinned) = pins.get(&hash) {
            return (pinned.bytecode == *bytecode).then(|| read(pinned));
        }
        let function = find_or_add(hash, bytecode, budget)?;
        function.run_count.fetch_add(1, Relaxed);
        Some(read(pins.entry(hash).or_insert(function)))
    }
}

impl Drop for Pins {
    fn drop(&mut self) {
        for function in self.0.lock().values() {
            function.run_count.fetch_sub(1, Relaxed);
        }
    }
}

fn find_or_add(hash: u64, bytecode: &FunctionBytecode, budget: usize) -> Option<Arc<Function>> {
    let now = Instant::now();
    let known = with_cache(|cache| cache.reuse(hash, bytecode));
    let is_reused = known.is_some();
    let age = match known {
        Some(known) if !known.age.lock().expires_with_run(now) => return Some(known),
        Some(expired) => {
            expired.report(Event::Expired);
            expired.age.lock().renewed(now)
        }
        None => Age::new(now),
    };
    let function = Function::new(hash, bytecode, Weight::new(budget, is_reused), age)?;
    with_cache(|cache| if is_reused { &mut cache.reused } else { &mut cache.one_offs }.put(hash, function.clone()));
    Some(function)
}
