//! What crosses between the host layer and a port. src/host/addon.ts is generated from these.
//!
//! Reading or making a property through Node-API costs a hundredth of a small run. So what every run has crosses as
//! arguments, and the rest in structs that most runs leave out.

use napi::bindgen_prelude::{FnArgs, FunctionRef, Uint8ArraySlice};
use napi_derive::napi;

use crate::error::{Failure, Kind};
use crate::run::{Service, Stats};
use crate::system::NodeData;

type OnSettled = FunctionRef<FnArgs<(f64, NodeData, Option<Details>, f64, f64, f64, f64)>, ()>;
type OnLogged = FunctionRef<FnArgs<(f64, u32, Vec<NodeData>, Vec<f64>)>, ()>;
type OnCalled = FunctionRef<FnArgs<(f64, u32, Service, NodeData)>, ()>;

/// Those who are told of a port's events. None of them may throw.
#[napi(object, object_to_js = false)]
pub struct Listeners {
    /// Events have come, and no `collect` was expected.
    #[napi(ts_type = "() => void")]
    pub wake: FunctionRef<(), ()>,
    /// A run has ended. Its output is JSON text or a packed value, and is empty if the run failed. The numbers are
    /// its `RunStats`.
    #[napi(
        ts_type = "(run: number, output: string | Uint8Array, details: Details | null, durationMs: number, queuedMs: number, cpuMs: number, peakMemoryBytes: number) => void"
    )]
    pub settled: OnSettled,
    /// A run has asked a question, or made a call. A call has a name and an argument, packed or in a JSON array.
    #[napi(ts_type = "(run: number, call: number, service: Service, payload: string | Uint8Array) => void")]
    pub called: OnCalled,
    /// A run has logged these lines, after the `first` lines that the listener has already. Any others are void.
    #[napi(ts_type = "(run: number, first: number, lines: string[], times: number[]) => void")]
    pub logged: Option<OnLogged>,
    /// A run will not be started again, and so may have effects from now on.
    #[napi(ts_type = "(run: number) => void")]
    pub admitted: Option<FunctionRef<f64, ()>>,
    /// A question is waiting for an Intl thread that is not there.
    #[napi(ts_type = "() => void")]
    pub intl_wanted: Option<FunctionRef<(), ()>>,
}

/// What few requests have. Node-API cannot say whether a string fits Latin-1, so the caller does.
#[napi(object, object_to_js = false)]
#[derive(Default)]
pub struct Extras<'a> {
    pub is_code_wide: Option<bool>,
    /// Inputs are packed unless this is given.
    pub inputs_json: Option<JsonEncoding>,
    /// A packed object.
    pub globals: Option<Uint8ArraySlice<'a>>,
}

/// A string has one of the first two, and bytes have the third.
#[napi]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JsonEncoding {
    Latin1,
    Utf16,
    Utf8,
}

#[napi(object, object_to_js = false)]
pub struct LibrarySource {
    pub name: String,
    pub source: String,
}

#[napi(object, object_from_js = false, object_to_js = false)]
pub struct RunStats {
    /// What counted against `timeoutMs`.
    pub duration_ms: f64,
    /// Time spent waiting for a thread or a slot.
    pub queued_ms: f64,
    /// Processor time, with what the thread for `Intl` has done for the run. It is what counts against `cpuLimitMs`.
    pub cpu_ms: f64,
    /// The most that counted against `memoryLimitMb`.
    pub peak_memory_bytes: f64,
}

impl From<Stats> for RunStats {
    fn from(stats: Stats) -> Self {
        Self {
            duration_ms: stats.duration.as_secs_f64() * 1e3,
            queued_ms: stats.queued.as_secs_f64() * 1e3,
            cpu_ms: stats.cpu.as_secs_f64() * 1e3,
            peak_memory_bytes: stats.peak_memory as f64,
        }
    }
}

/// What few results have.
#[napi(object, object_from_js = false)]
pub struct Details {
    pub error: Option<ReportedError>,
    /// A CommonJS run returned a plain object with a `json` or `binary` key.
    pub is_item: Option<bool>,
    pub dropped_logs: Option<u32>,
}

impl Details {
    pub fn of(failure: Option<Failure>, is_item: bool, dropped_logs: u32) -> Option<Self> {
        let is_needed = failure.is_some() || is_item || dropped_logs > 0;
        is_needed.then(|| Self {
            error: failure.map(ReportedError::from),
            is_item: is_item.then_some(true),
            dropped_logs: (dropped_logs > 0).then_some(dropped_logs),
        })
    }
}

#[napi(object, object_from_js = false)]
pub struct ReportedError {
    pub kind: Kind,
    #[napi(ts_type = "string")]
    pub message: NodeData,
    pub name: Option<String>,
    pub stack: Option<String>,
    pub advice: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub frame: Option<String>,
    /// The JSON of an object with the thrown value's `data` and `cause`.
    #[napi(ts_type = "string")]
    pub data_and_cause: Option<NodeData>,
}

impl From<Failure> for ReportedError {
    fn from(Failure { kind, message, name, stack, advice, place, data_and_cause }: Failure) -> Self {
        let line = place.as_ref().map(|place| place.line);
        let column = place.as_ref().map(|place| place.column);
        let advice = advice.map(String::from);
        let frame = place.map(|place| place.frame);
        let data_and_cause = data_and_cause.map(|json| (*json).into());
        Self { kind, message: message.into(), name, stack, advice, line, column, frame, data_and_cause }
    }
}

/// A sandbox's runs by their state.
#[napi(object, object_from_js = false)]
pub struct Census {
    pub running: u32,
    pub waiting: u32,
    pub queued: u32,
}

/// What `collect` has handed over.
#[napi]
pub enum Collected {
    Nothing,
    All,
    /// Its time ran out, and the caller must `collect` again.
    Part,
}
