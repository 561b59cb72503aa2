//! The guest's frames at the moment that an error was made. Most errors are caught and never asked for their stack, so
//! a trace keeps places in bytecode, and looks them up in the source only when it is read.

use super::{CODE_FILE, constants};
use crate::engine::{CodePlace, ErrorOrigin, ErrorReport, Js, Value};
use crate::run::with_run;

/// Bounds `Error.stackTraceLimit`, which code often sets to `Infinity`.
const MAX_FRAMES: usize = 200;

/// An array of the number of frames to show, and then each frame's function and its place in the bytecode. The place
/// of a syntax error has no function, and is an offset in the text.
pub struct Trace(Value);

pub struct SourceFrame {
    /// Empty at the top level, and for a function without one.
    pub function_name: String,
    pub line: u32,
    pub column: u32,
}

impl Trace {
    pub fn of(error: &Value) -> Option<Self> {
        constants().trace.get(error).map(Self)
    }

    pub fn record(report: ErrorReport) -> Js<()> {
        let constants = constants();
        let shown = report.frame_limit.min(MAX_FRAMES);
        let in_text = match report.origin {
            ErrorOrigin::Parser { file, offset } if file == CODE_FILE => Some((Value::UNDEFINED, offset)),
            _ => None,
        };
        let frames = report.frames.filter(|frame| frame.is_in(&constants.code_file));
        let places = in_text.into_iter().chain(frames.map(|frame| (frame.place.function, frame.place.pc)));
        let mut values = Vec::with_capacity(16);
        values.push(Value::from(shown as i32));
        // A failed run reports its line even if stacks are turned off.
        values.extend(places.take(shown.max(1)).flat_map(|(function, place)| [function, (place as i32).into()]));
        constants.trace.set(report.thrown, Some(Value::array_from(&mut values, 0)?));
        Ok(())
    }

    /// In the source as typed.
    pub fn innermost_offset(&self) -> Option<usize> {
        self.place(0).map(|(_, offset)| offset)
    }

    pub fn frames(&self) -> impl Iterator<Item = SourceFrame> {
        (0..self.number(0).unwrap_or(0)).map_while(|index| {
            let (function, offset) = self.place(index.into())?;
            let location = with_run(|run| Some(run.program().positions.get()?.locate(&run.program().source, offset)))?;
            Some(SourceFrame { function_name: name_of(&function), line: location.line, column: location.column })
        })
    }

    fn place(&self, index: u64) -> Option<(Value, usize)> {
        // Past its end, the array would ask its prototype, which the guest can change.
        let is_recorded = 2 + index * 2 < self.0.length().ok()?;
        let function = is_recorded.then(|| self.0.get_index(1 + index * 2))?.ok()?;
        let place = CodePlace { function, pc: self.number(2 + index * 2)? };
        let in_text = if place.function.is_undefined() { place.pc } else { place.operation().1 };
        Some((place.function, source_offset(in_text)?))
    }

    fn number(&self, index: u64) -> Option<u32> {
        self.0.get_index(index).ok()?.as_int().map(|number| number as u32)
    }
}

/// From an offset in the text that the engine ran.
pub fn source_offset(in_text: u32) -> Option<usize> {
    with_run(|run| Some(run.program().positions.get()?.source_offset(in_text)))
}

pub fn name_of(function: &Value) -> String {
    let name = function.peek("name").filter(Value::is_string).and_then(|name| name.to_string().ok());
    name.map(|name| name.units().truncated(200).to_string()).filter(|name| name != "<eval>").unwrap_or_default()
}

impl std::fmt::Display for SourceFrame {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let place = format!("{}:{}:{}", CODE_FILE.to_string_lossy(), self.line, self.column);
        match self.function_name.as_str() {
            "" => formatter.write_str(&place),
            name => write!(formatter, "{name} ({place})"),
        }
    }
}
