//! Ties a function in one run's heap to what is kept of it, and decides when it is watched, compiled and linked.

use std::cell::{Cell, RefCell};
use std::sync::atomic::Ordering::Relaxed;

use super::sites::SiteTable;
use super::snapshot::RawBytecode;
use super::{Action, session};
use crate::jit::JitMode;
use crate::jit::cache;
use crate::jit::code::{Code, Entry, Exit};
use crate::jit::events::{self, Event, Refusal};
use crate::jit::function::Function;
use crate::jit::limits::{KEPT_BYTES_PER_BYTE, MAX_INLINED_BYTECODE};
use crate::jit::queue;
use crate::{slot, system};

/// Calls or loop turns in a run before the function is looked up. With cold caches that costs as much as many of them do.
pub const WARM_EVENTS: i32 = 24;
/// While there is no code, the most that go by between two looks.
const MAX_PAUSE: i32 = 128;
/// Bytes of bytecode interpreted, over all runs, before a function is worth compiling.
const HOT_BYTES: usize = 12_000;
/// Calls or turns that are watched before the first compilation. Compiling again costs as much as watching a thousand,
/// so the watch goes on for a few times as long as it has kept reaching new instructions.
const WATCHED_EVENTS: u32 = 30;
const MAX_WATCHED_EVENTS: u32 = 400;
/// Deoptimizations before the second. Later ones wait for more.
const DEOPTIMIZATIONS: u32 = 4;
/// The same for the OSR code of a function that is called often, which its code for calls will mostly replace.
const OSR_DEOPTIMIZATIONS: u32 = 256;
/// With this many calls, a function whose loop has turned hot is likely to be called again.
const OFTEN: i32 = 3;

pub struct LinkedFunction {
    pub function: &'static Function,
    raw: RawBytecode,
    /// For each entry, how many events pass before the next hook.
    pauses: [Cell<i32>; 2],
    is_called_often: Cell<bool>,
    linked: [Cell<Option<&'static Code>>; 2],
    /// One for each code that has been linked, since a frame may still be in an earlier one.
    sites: RefCell<Vec<SiteTable>>,
    /// The index of the instruction that was watched last.
    pub last_watched: Cell<Option<usize>>,
}

impl LinkedFunction {
    /// `None` for a function that is left to the interpreter, which then stops calling the hooks for it.
    pub fn of<'a>(raw: RawBytecode) -> Option<&'a Self> {
        // SAFETY: the field is null or a link, which is freed only with the function.
        unsafe {
            if (*raw.link()).is_null() {
                let link = Self::new(raw).inspect_err(|&refusal| events::report(&raw.label(), Event::Refused(refusal)));
                *raw.link() = link.map_or(std::ptr::null_mut(), |link| Box::into_raw(Box::new(link)));
            }
            let link = (*raw.link()).as_ref();
            if link.is_none() {
                [Entry::Call, Entry::Osr].into_iter().for_each(|entry| raw.set_heat(entry, i32::MIN));
            }
            link
        }
    }

    fn new(raw: RawBytecode) -> Result<Self, Refusal> {
        let bytecode = raw.snapshot()?;
        session().spend(bytecode.code.len())?;
        let budget = slot::heap().budget();
        // SAFETY: `with_compiler` is further up this stack, and keeps the pins borrowed.
        let pins = unsafe { &*session().pins.get().ok_or(Refusal::ShareSpent)? };
        let function = slot::outside(|| pins.pin(&bytecode, budget, std::ptr::from_ref)).ok_or(Refusal::NoRoom)?;
        Ok(Self {
            // SAFETY: the run holds its pins until it has ended, and the link is part of its heap.
            function: unsafe { &*function },
            raw,
            pauses: [const { Cell::new(WARM_EVENTS) }; 2],
            is_called_often: Cell::new(false),
            linked: Default::default(),
            sites: RefCell::default(),
            last_watched: Cell::new(None),
        })
    }

    /// Has the engine call the hook for `entry` again after this many events.
    pub fn pause(&self, entry: Entry, events: i32) {
        self.pauses[entry as usize].set(events);
        self.raw.set_heat(entry, session().threshold.get() - events);
    }

    /// Links the latest code into this heap, and tells whether it was not linked yet.
    pub fn take_new_code(&self, entry: Entry) -> bool {
        let linked = &self.linked[entry as usize];
        let is_new = |code: &&Code| !linked.get().is_some_and(|linked| std::ptr::eq(linked, *code));
        let Some(code) = self.function.tier(entry).latest().filter(is_new) else { return false };
        let sites = SiteTable::new(self.raw, code);
        // SAFETY: the code is this function's, the run pins it, and the sites are kept below.
        unsafe { self.raw.install(entry, code.address(), sites.address()) };
        system::discard_fetched_instructions();
        self.sites.borrow_mut().push(sites);
        linked.set(Some(code));
        self.function.report(Event::Linked(entry));
        self.pause(entry, 1);
        true
    }

    /// See [`SiteTable::admit_callee`].
    pub fn admit_callee(&self, site: *const u8, callee: RawBytecode) -> Option<bool> {
        let snapshot = &Self::of(callee)?.function.bytecode;
        let mut tables = self.sites.borrow_mut();
        tables.iter_mut().find_map(|table| Some(table.admit_callee(table.index_of(site)?, callee, snapshot)))
    }

    /// The key of a function that a watched one is about to call, if it is small enough to be inlined. It is then watched too.
    pub fn key_as_callee(raw: RawBytecode) -> Option<u64> {
        let link = (raw.code().len() <= MAX_INLINED_BYTECODE).then(|| Self::of(raw))??;
        if link.function.tier(Entry::Call).heat.fetch_max(HOT_BYTES, Relaxed) < HOT_BYTES {
            link.pause(Entry::Call, 1);
        }
        Some(link.function.key)
    }

    fn is_called_often(&self) -> bool {
        self.is_called_often.set(self.is_called_often.get() || self.raw.heat(Entry::Call) >= OFTEN);
        self.is_called_often.get()
    }

    /// The entry that a loop's turns count for. Code for calls serves a function that is called often, so OSR code is made
    /// only for a loop that is still being interpreted once there is the other.
    pub fn entry_for_loops(&self) -> Entry {
        let awaits_code = self.is_called_often() && self.function.tier(Entry::Call).latest().is_none();
        if awaits_code && !session().mode.get().is_forced() { Entry::Call } else { Entry::Osr }
    }

    /// Counts the events since the last hook for `cause`, which had no code, and tells whether `entry` is now hot.
    pub fn warm_up(&self, cause: Entry, entry: Entry) -> bool {
        self.is_called_often.set(self.is_called_often.get() || cause == Entry::Call);
        let events = self.pauses[cause as usize].get();
        let bytes = events as usize * self.function.bytecode.code.len().clamp(32, 256);
        let is_hot = self.function.tier(entry).heat.fetch_add(bytes, Relaxed) >= HOT_BYTES;
        self.pause(cause, (2 * events).min(MAX_PAUSE));
        is_hot || session().mode.get().is_forced()
    }

    /// Counts a call or a turn that had no code, or that was deoptimized. Asks for new code once there have been enough.
    pub fn sample(&self, entry: Entry) -> Action {
        let tier = self.function.tier(entry);
        let mode = session().mode.get();
        if tier.is_closed.load(Relaxed) || self.function.profile().is_none() {
            return Action::Interpret;
        }
        let enough = match (mode, tier.version_count()) {
            (JitMode::Exhaustive, _) => 0,
            (JitMode::Speculative, _) => 1,
            (_, 0) => (WATCHED_EVENTS + 3 * tier.samples_at_discovery.load(Relaxed)).min(MAX_WATCHED_EVENTS),
            _ if entry == Entry::Osr && self.is_called_often() => OSR_DEOPTIMIZATIONS,
            (_, versions) => DEOPTIMIZATIONS << (versions / 2),
        };
        if tier.samples.fetch_add(1, Relaxed) >= enough && !self.request(entry) {
            return Action::Interpret;
        }
        // The next event ends the watch, or renews it.
        self.pause(entry, 1);
        self.pause(Entry::Osr, 1);
        Action::Watch
    }

    /// Counts an exit for something that the code was not made for, unless there is newer code to try.
    pub fn deoptimize(&self, exit: &Exit) -> Action {
        self.last_watched.set(None);
        if self.take_new_code(exit.entry) {
            return Action::Interpret;
        }
        let action = self.sample(exit.entry);
        // Marked after the sample, which may compile: the interpreter has not yet recorded the values that failed the guard.
        if action == Action::Watch {
            exit.has_deoptimized.store(true, Relaxed);
        }
        self.take_new_code(exit.entry);
        action
    }

    /// False if the run has had its share of the compiler.
    fn request(&self, entry: Entry) -> bool {
        let mode = session().mode.get();
        if let Err(refusal) = session().spend(self.function.bytecode.code.len()) {
            self.function.report(Event::Refused(refusal));
            return false;
        }
        let function = self.function;
        slot::outside(|| queue::submit(function, entry, mode));
        true
    }
}

impl super::Session {
    /// Counts bytecode that is looked up or compiled.
    fn spend(&self, bytes: usize) -> Result<(), Refusal> {
        const OVERHEAD: usize = 16;
        self.spent.set(self.spent.get() + bytes + OVERHEAD);
        let share = cache::room(slot::heap().budget()) / KEPT_BYTES_PER_BYTE;
        (self.spent.get() <= share || self.mode.get().is_forced()).then_some(()).ok_or(Refusal::ShareSpent)
    }
}
