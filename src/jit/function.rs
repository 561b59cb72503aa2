//! What is kept of a function from run to run: how hot it is, its feedback, and its code.

use std::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, Ordering};
use std::sync::{Arc, Weak};
use std::time::Instant;

use super::JitMode;
use super::age::Age;
use super::bytecode::{FunctionBytecode, Instruction, decode};
use super::cache::Weight;
use super::code::{Code, Entry};
use super::events::{self, Event, Refusal};
use super::feedback::{Feedback, Seen};
use super::inlining::Knowledge;
use super::translate::{FrameTypes, Source};
use super::types::Types;
use crate::slot::{Guarded, Shared};

/// How often a function's code is made for one entry. The last is exhaustive, so it never deoptimizes.
const MAX_VERSIONS: usize = 16;

pub struct Function {
    /// A hash of the bytecode, by which the cache finds it.
    pub key: u64,
    pub bytecode: FunctionBytecode,
    /// Made when the function turns hot. `None` if it cannot be compiled.
    profile: Shared<Option<Profile>>,
    tiers: [Tier; 2],
    pub weight: Weight,
    pub age: Guarded<Age>,
    /// How many runs have it among their pins.
    pub run_count: AtomicU32,
    /// For the compiler's queue, which should not keep it alive.
    pub this: Weak<Self>,
}

pub struct Profile {
    pub instructions: Vec<Instruction>,
    pub feedback: Vec<Feedback>,
    /// The frames that were seen where on-stack replacement could enter the function.
    osr_frames: Guarded<FrameTypes>,
}

/// The state of one entry of a function.
#[derive(Default)]
pub struct Tier {
    /// About how many bytes of bytecode have been interpreted.
    pub heat: AtomicUsize,
    /// How many calls or turns have been watched or deoptimized since the last code was made.
    pub samples: AtomicU32,
    /// How many there had been when the last instruction was reached that had never run.
    pub samples_at_discovery: AtomicU32,
    /// It is waiting for the compiler, or will never be compiled again.
    pub is_closed: AtomicBool,
    /// Earlier versions stay, since a run may still be in one.
    #[expect(clippy::disallowed_types, reason = "one is set only outside, and reading takes no lock")]
    versions: [std::sync::OnceLock<Box<Code>>; MAX_VERSIONS],
    version_count: AtomicUsize,
}

impl Tier {
    /// True for the one caller who may now compile it.
    pub fn close(&self) -> bool {
        !self.is_closed.swap(true, Ordering::Acquire)
    }

    /// For whoever has closed it, and will not compile it after all.
    pub fn reopen(&self) {
        self.is_closed.store(false, Ordering::Release);
    }

    pub fn version_count(&self) -> usize {
        self.version_count.load(Ordering::Acquire)
    }

    pub fn latest(&self) -> Option<&Code> {
        self.versions[self.version_count().checked_sub(1)?].get().map(Box::as_ref)
    }
}

impl Profile {
    /// The index of the instruction that starts at `pc`.
    pub fn index_of(&self, pc: usize) -> usize {
        self.instructions.partition_point(|instruction| (instruction.pc as usize) < pc)
    }
}

impl Function {
    /// `None` if there is no room for it.
    pub fn new(key: u64, bytecode: &FunctionBytecode, weight: Weight, age: Age) -> Option<Arc<Self>> {
        let tables = size_of_val(bytecode.constants.as_slice()) + bytecode.local_count();
        weight.add(2 * size_of::<Self>() + bytecode.code.len() + tables).ok().map(|()| {
            Arc::new_cyclic(|this| Self {
                key,
                bytecode: bytecode.clone(),
                profile: Shared::new(),
                tiers: Default::default(),
                weight,
                age: Guarded::new(age),
                run_count: AtomicU32::new(0),
                this: this.clone(),
            })
        })
    }

    pub fn tier(&self, entry: Entry) -> &Tier {
        &self.tiers[entry as usize]
    }

    pub fn report(&self, event: Event) {
        events::report(&self.bytecode.label, event);
    }

    pub fn profile(&self) -> Option<&Profile> {
        let make = || {
            let instructions = decode(&self.bytecode)?;
            self.weight.add(instructions.len() * (size_of::<Instruction>() + size_of::<Feedback>()))?;
            let feedback = instructions.iter().map(|_| Feedback::default()).collect();
            Ok(Profile { instructions, feedback, osr_frames: Guarded::default() })
        };
        self.profile.get_or_make_outside(|| make().map_err(|refusal| self.refuse(refusal)).ok()).as_ref()
    }

    pub fn note_discovery(&self) {
        for tier in &self.tiers {
            tier.samples_at_discovery.store(tier.samples.load(Ordering::Relaxed), Ordering::Relaxed);
        }
    }

    pub fn has_watched_start(&self) -> bool {
        self.profile().is_some_and(|profile| profile.feedback[0].seen().is_reached)
    }

    /// For use outside.
    pub fn refuse(&self, refusal: Refusal) {
        self.report(Event::Refused(refusal));
        // Another time there may be room, or less feedback to cover. So it ages as polymorphic code does.
        if matches!(refusal, Refusal::NoRoom | Refusal::TooMuchWork) {
            self.age.lock().note_code(1, Instant::now());
        }
    }

    /// Notes the types of a frame that on-stack replacement could take over at `pc`.
    pub fn add_osr_frame(&self, pc: usize, frame: &[Types]) -> Option<()> {
        let profile = self.profile()?;
        let index = profile.index_of(pc);
        let is_known = profile.osr_frames.with(|osr_frames| osr_frames.contains_key(&index));
        (is_known || self.weight.add(2 * size_of_val(frame)).is_ok()).then(|| {
            profile.osr_frames.with(|osr_frames| {
                let known = osr_frames.entry(index).or_insert_with(|| frame.to_vec());
                known.iter_mut().zip(frame).for_each(|(types, &more)| *types |= more);
            });
        })
    }

    /// Makes the next version. If that fails, the tier stays closed. For whoever has closed the tier.
    pub fn compile(&self, entry: Entry, mode: JitMode) -> Option<()> {
        let tier = self.tier(entry);
        let profile = self.profile()?;
        if let Some(latest) = tier.latest() {
            // If a guard failed and the feedback has not changed, new code would have the same guard, and fail again. So
            // that instruction gets a fallback, and is not inlined.
            let known = Knowledge::of(profile).feedback;
            for exit in latest.plan.exits.iter().filter(|exit| exit.has_deoptimized.load(Ordering::Relaxed)) {
                let feedback = &profile.feedback[exit.instruction];
                if known[exit.instruction] == latest.feedback[exit.instruction] {
                    feedback.reach();
                    feedback.add_irregularity();
                }
            }
        }
        let version = tier.version_count();
        let is_last = version == MAX_VERSIONS - 1;
        let knowledge = Knowledge::of(profile);
        let source = Source {
            bytecode: &self.bytecode,
            instructions: &profile.instructions,
            knowledge: &knowledge,
            entry,
            is_exhaustive: is_last || mode == JitMode::Exhaustive,
            is_leaf: entry == Entry::Call,
        };
        let osr_frames = if entry == Entry::Osr { profile.osr_frames.lock().clone() } else { FrameTypes::new() };
        let code =
            Code::compile(source, osr_frames, mode).and_then(|code| self.weight.add(code.bytes()).map(|()| code));
        let code = code.map_err(|refusal| self.refuse(refusal)).ok()?;
        let polymorphism = version + knowledge.feedback.iter().map(Seen::polymorphism).sum::<usize>();
        self.age.lock().note_code(polymorphism, Instant::now());
        self.report(Event::Compiled(entry));
        if !code.plan.callees.is_empty() {
            self.report(Event::Inlined);
        }
        tier.versions[version].get_or_init(|| Box::new(code));
        tier.samples.store(0, Ordering::Relaxed);
        tier.version_count.store(version + 1, Ordering::Release);
        tier.is_closed.store(is_last, Ordering::Release);
        Some(())
    }
}
