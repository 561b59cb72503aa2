//! What the host asks for.

use std::sync::Arc;

use napi_derive::napi;
use serde::Deserialize;

use super::{Libraries, Program};
use crate::boundary::{self, Json, Packed, ReadError, Serialization};
use crate::engine::Value;
use crate::jit::JitMode;
use crate::limits::Limits;
use crate::slot::Shared;
use crate::source::{Form, Language};
use crate::text::{Str, Text};

pub struct Request {
    pub code: Text,
    /// A run that was begun early gets it later, or gives up waiting and sets `None`.
    pub data: Shared<Option<Data>>,
    pub settings: Arc<Settings>,
    pub libraries: Option<Arc<Libraries>>,
}

pub struct Data {
    pub inputs: Payload,
    /// A JSON object.
    pub globals: Option<Payload>,
}

/// They cross as JSON, which src/host/settings.ts makes from options that have been validated.
#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Settings {
    /// The output is wanted as JSON text, and not as a packed value.
    pub outputs_json: bool,
    pub serialization: Serialization,
    pub language: Language,
    pub form: Form,
    pub entry: Option<String>,
    #[serde(deserialize_with = "Program::deserialize_prelude")]
    #[napi(ts_type = "string")]
    pub prelude: Option<Arc<Program>>,
    /// Report on the code without running it. Holds the globals that the host would define.
    pub check: Option<Vec<String>>,
    /// For a check: each name that the host refuses, and what it says to do instead.
    #[napi(ts_type = "[string, string][]")]
    pub refused_names: Vec<(String, String)>,
    pub limits: Limits,
    pub timezone: Option<String>,
    pub locale: Option<String>,
    /// Absent until some run has needed it, since finding it out costs the host milliseconds.
    pub host_region: Option<Region>,
    pub now: Option<f64>,
    pub seed: Option<f64>,
    pub host_functions: Option<Vec<String>>,
    pub sync_functions: Vec<String>,
    /// The host has an `onLog`, and wants the lines while the run goes on.
    pub watches_logs: bool,
    pub modules: Option<Vec<String>>,
    pub apis: Vec<String>,
    pub jit: JitMode,
    pub tenant: Option<String>,
    /// A parent process is told when a run is admitted, and of its lines from then on. After a crash it then knows which
    /// runs were hit, and what they had logged.
    #[serde(skip)]
    #[napi(skip_typescript)]
    pub reports_progress: bool,
}

#[napi(object, object_from_js = false, object_to_js = false)]
#[derive(Clone, Deserialize)]
pub struct Region {
    pub timezone: String,
    pub locale: String,
}

/// Data on its way to or from the host: JSON, or a packed value.
#[derive(Clone)]
pub enum Payload {
    Text(Text),
    Utf8(Vec<u8>),
    Packed(Packed),
}

impl Payload {
    /// Skips the byte order mark that a file may begin with. The host has checked the depth of what it packed.
    pub fn read(&self, max_depth: usize) -> Result<Value, ReadError> {
        let json = match self {
            Self::Packed(packed) => return boundary::unpack(packed).map_err(ReadError::Thrown),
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
            Self::Packed(packed) => packed.exceeds(limit),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        match self {
            Self::Text(text) => text.heap_bytes(),
            Self::Utf8(bytes) => bytes.len(),
            Self::Packed(packed) => packed.len(),
        }
    }
}

impl Data {
    pub fn payloads(&self) -> impl Iterator<Item = &Payload> {
        self.globals.iter().chain([&self.inputs])
    }

    pub fn heap_bytes(&self) -> usize {
        self.payloads().map(Payload::heap_bytes).sum()
    }
}

impl Request {
    pub fn data(&self) -> Option<&Data> {
        self.data.get()?.as_ref()
    }

    /// The same, but if it has not come yet, it never will.
    pub fn data_at_last(&self) -> Option<&Data> {
        self.data.get_or_make_outside(|| None).as_ref()
    }

    pub fn heap_bytes(&self) -> usize {
        self.code.heap_bytes() + self.data().map_or(0, Data::heap_bytes)
    }
}
