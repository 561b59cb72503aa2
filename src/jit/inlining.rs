//! Which calls are worth inlining. translate/inlined.rs does it.
//!
//! Only a *pure* function is: one that has no loop, and changes nothing that was there before. So wherever one of its guards
//! fails, the caller can exit as if the call had not begun, and no frame has to be made up for the interpreter.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::bytecode::{Op, Variable};
use super::cache;
use super::feedback::{ANY_CALLEE, Feedback, NO_CALLEE, OTHER_CALLEE, SCRIPT_FUNCTION, Seen};
use super::function::{Function, Profile};
use super::limits::{MAX_EXAMINED_CALLEES, MAX_INLINED_TOTAL, MAX_INLINING_DEPTH};

/// A function's feedback at one moment, with that of the functions that it may inline.
pub struct Knowledge {
    /// Where there is a callee, `callee` is a hash of what is known of it, and so changes when that does.
    pub feedback: Vec<Seen>,
    /// By the index of the instruction that calls them.
    pub callees: BTreeMap<usize, Callee>,
}

pub struct Callee {
    pub function: Arc<Function>,
    pub knowledge: Knowledge,
}

/// What is left for one function.
struct Budget {
    bytes: usize,
    /// A callee that is turned down gives its bytes back, but not this.
    examinations: usize,
}

impl Knowledge {
    pub fn of(profile: &Profile) -> Self {
        Self::within(
            profile,
            MAX_INLINING_DEPTH,
            &mut Budget { bytes: MAX_INLINED_TOTAL, examinations: MAX_EXAMINED_CALLEES },
        )
    }

    fn within(profile: &Profile, depth_left: usize, budget: &mut Budget) -> Self {
        let mut feedback: Vec<_> = profile.feedback.iter().map(Feedback::seen).collect();
        let mut callees = BTreeMap::new();
        for (index, seen) in feedback.iter_mut().enumerate() {
            if let Some(callee) = Callee::at(seen, depth_left, budget) {
                seen.callee = FxBuildHasher.hash_one(&callee.knowledge.feedback);
                callees.insert(index, callee);
            }
        }
        Self { feedback, callees }
    }
}

impl Callee {
    fn at(call: &Seen, depth_left: usize, budget: &mut Budget) -> Option<Self> {
        if matches!(call.callee, NO_CALLEE | ANY_CALLEE) || call.is_irregular {
            return None;
        }
        let depth_left = depth_left.checked_sub(1)?;
        budget.examinations = budget.examinations.checked_sub(1)?;
        let function = cache::find(call.callee).filter(|function| function.has_watched_start())?;
        let profile = function.profile()?;
        let bytes_before = budget.bytes;
        budget.bytes = bytes_before.checked_sub(function.bytecode.code.len())?;
        let knowledge = Knowledge::within(profile, depth_left, budget);
        let seems_pure =
            profile.instructions.iter().zip(&knowledge.feedback).enumerate().all(|(index, (each, seen))| {
                let is_real_call = matches!(each.op, Op::Call { .. })
                    && (seen.has_kind(SCRIPT_FUNCTION) || seen.has_kind(OTHER_CALLEE))
                    && !knowledge.callees.contains_key(&index);
                !seen.is_reached || (may_be_pure(index, each.op) && !seen.is_irregular && !is_real_call)
            });
        if !seems_pure {
            budget.bytes = bytes_before;
        }
        seems_pure.then_some(Self { function, knowledge })
    }
}

/// The translation gives up if one of these turns out to need a call, or to change something after all.
fn may_be_pure(index: usize, op: Op) -> bool {
    use Op::*;
    match op {
        Jump(target) | JumpIf(_, target) => target > index,
        Put { variable, .. } => matches!(variable, Variable::Local(_)),
        Push(..) | PushConstant(..) | PushThis | Shuffle(_) | Return | Call { .. } => true,
        Get { .. } | GetFirstTwoVariables | GetGlobal | Uninitialize(_) | Update(..) => true,
        GetField { .. } | GetPrivate | CheckBrand | GetElement | ToObject | ToKey => true,
        NewArray | NewObject(_) | DefineField | StartForOf | NextOf | CloseIterator => true,
        Arithmetic(_) | Bitwise(_) | Increment(_) | Negate | ToNumber | BitwiseNot => true,
        Compare(_) | Equal { .. } | Not | Is(_) | TypeOf | TypeOfIsFunction => true,
        _ => false,
    }
}
