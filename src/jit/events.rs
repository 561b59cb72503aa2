//! Tells a developer what the compiler did with each function, and why. Nothing here runs unless a switch in
//! [`crate::debug`] asks for it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Write;

use super::bytecode::Instruction;
use super::code::{Entry, Reason};
use crate::debug;
use crate::slot::Guarded;
use crate::system::Executable;

/// Why a function is left to the interpreter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    TooLong,
    FrameTooLarge,
    /// It has this opcode, which the decoder does not list.
    Opcode(&'static str),
    /// The run has had its share of the compiler.
    ShareSpent,
    /// The cache has no room.
    NoRoom,
    TooMuchWork,
    /// Cranelift does not know it, or it lacks an instruction that the code needs.
    UnknownProcessor,
    NoExecutableMemory,
    Panic,
}

#[derive(Clone, Copy)]
pub enum Event {
    Compiled(Entry),
    /// That code has other functions inlined.
    Inlined,
    Refused(Refusal),
    /// A run has taken the code up.
    Linked(Entry),
    /// The code has given its frame to the interpreter.
    Exited(Reason, Instruction),
    /// It has left the queue, since no run uses it.
    Dequeued,
    /// Its feedback has grown too old.
    Expired,
    Evicted,
}

impl Event {
    /// Events with one name are counted together.
    fn name(self) -> String {
        match self {
            Self::Compiled(entry) => format!("compiled {entry:?}"),
            Self::Inlined => "inlined".to_owned(),
            Self::Refused(refusal) => format!("refused {refusal:?}"),
            Self::Linked(entry) => format!("linked {entry:?}"),
            Self::Exited(reason, _) => format!("exited {reason:?}"),
            Self::Dequeued => "dequeued".to_owned(),
            Self::Expired => "expired".to_owned(),
            Self::Evicted => "evicted".to_owned(),
        }
    }
}

type Counts = BTreeMap<String, u64>;

/// By the function's label. The empty label has the totals.
static COUNTS: Guarded<BTreeMap<String, Counts>> = Guarded::new(BTreeMap::new());

#[inline]
pub fn report(label: &str, event: Event) {
    let switches = debug::switches();
    if switches.trace {
        debug::print(|| match event {
            Event::Exited(_, Instruction { op, pc, .. }) => format!("jit: {label} {} at {pc}, {op:?}", event.name()),
            _ => format!("jit: {label} {}", event.name()),
        });
    }
    if switches.probe {
        COUNTS.with(|counts| {
            for label in [label, ""] {
                *counts.entry(label.to_owned()).or_default().entry(event.name()).or_default() += 1;
            }
        });
    }
}

/// How often each event has happened in this process, as a JSON object.
pub fn counts(label: &str) -> String {
    COUNTS.fetch(|counts| serde_json::to_string(counts.get(label).unwrap_or(&Counts::new())).expect("plain data"))
}

pub fn dump_ir(label: &str, ir: &(impl Display + Sync)) {
    if debug::switches().ir {
        debug::print(|| format!("jit: {label} {ir}"));
    }
}

/// `perf` looks for the names in this very file. For use outside.
pub fn name_for_perf(label: &str, entry: Entry, code: &Executable) {
    if debug::switches().perf {
        let line = format!("{:x} {:x} {label} {entry:?}\n", code.address().addr(), code.extent());
        let map =
            std::fs::File::options().create(true).append(true).open(format!("/tmp/perf-{}.map", std::process::id()));
        if let Err(error) = map.and_then(|mut map| map.write_all(line.as_bytes())) {
            debug::print(|| format!("jit: the map for perf cannot be written: {error}"));
        }
    }
}
