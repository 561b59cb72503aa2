//! What the host asks for.

use std::sync::Arc;

use serde::Deserialize;

use crate::boundary::{self, Json, ReadError};
use crate::engine::{Bytecode, Value};
use crate::limits::Limits;
use crate::slot::Shared;
use crate::source::{Form, Language};
use crate::text::{Str, Text};

pub struct Request {
    pub code: Text,
    pub inputs: Payload,
    /// A JSON object.
    pub globals: Option<Payload>,
    pub settings: Settings,
    pub libraries: Option<Arc<Libraries>>,
}

/// The host layer has validated these.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    pub are_inputs_packed: bool,
    pub language: Language,
    pub form: Form,
    /// Report on the code without running it. Holds the names that the guest would be given.
    pub check: Option<Vec<String>>,
    pub limits: Limits,
    pub timezone: Option<String>,
    pub locale: Option<String>,
    /// Absent until some run has needed it, since finding it out costs the host milliseconds.
    pub host_region: Option<Region>,
    pub now: Option<f64>,
    pub seed: Option<f64>,
    pub host_functions: Option<Vec<String>>,
    pub modules: Option<Vec<String>>,
    pub apis: Vec<String>,
    /// Lets a parent process tell the runs that a crash has hit from those that were only queued.
    pub report_start: bool,
}

#[derive(Clone, Deserialize)]
pub struct Region {
    pub timezone: String,
    pub locale: String,
}

/// JSON as the host held it, or a value that it has packed.
pub enum Payload {
    Text(Text),
    Utf8(Vec<u8>),
    Packed(Vec<u32>),
}

impl Payload {
    /// Skips the byte order mark that a file may begin with. The host has checked the depth of what it packed.
    pub fn read(&self, max_depth: usize) -> Result<Value, ReadError> {
        let json = match self {
            Self::Packed(words) => return boundary::unpack(words).map_err(ReadError::Thrown),
            Self::Utf8(bytes) => Json::Utf8(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes)),
            Self::Text(Text::Utf16(units)) => Json::Text(Str::Utf16(units.strip_prefix(&[0xFEFF]).unwrap_or(units))),
            Self::Text(text) => Json::Text(text.as_str()),
        };
        boundary::read(json, max_depth)
    }

    pub fn exceeds(&self, limit: usize) -> bool {
        match self {
            Self::Text(text) => text.as_str().exceeds(limit),
            Self::Utf8(bytes) => bytes.len() > limit,
            Self::Packed(words) => boundary::packed_exceeds(words, limit),
        }
    }

    fn heap_bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.heap_bytes(),
            Self::Utf8(bytes) => bytes.len(),
            Self::Packed(words) => size_of_val(words.as_slice()),
        }
    }
}

impl Request {
    pub fn heap_bytes(&self) -> usize {
        self.code.heap_bytes() + self.inputs.heap_bytes() + self.globals.as_ref().map_or(0, Payload::heap_bytes)
    }
}

/// A sandbox's libraries, in the order in which they load.
pub struct Libraries {
    /// Tells the images that hold these libraries from all others. Never zero.
    pub id: u64,
    pub list: Vec<Library>,
}

pub struct Library {
    pub name: String,
    pub source: String,
    pub bytecode: Shared<Bytecode>,
}
