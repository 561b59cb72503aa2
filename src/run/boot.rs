//! The request to prepare a new slot's image, and its result.

use super::{Payload, Request, Run, Settings};
use crate::error::Failure;
use crate::limits::Limits;
use crate::slot::Shared;

pub struct Boot {
    /// The guest modules to load ahead, as a bit set.
    pub modules: u32,
    /// What natives see while libraries load. An image serves many runs, so this has no code, no inputs, no grants and
    /// the default settings, and its logs are dropped.
    pub run: Run,
    /// Stays empty if the boot succeeds.
    pub failure: Shared<Failure>,
}

impl Boot {
    /// A boot for the libraries of the `waiting` run, which takes nothing else from it but the way to the host.
    pub fn new(waiting: &Run, modules: u32) -> Self {
        let settings = Settings {
            host_region: waiting.settings().host_region.clone(),
            limits: Limits { max_log_lines: 0, max_host_calls: 0, ..Limits::default() },
            ..Settings::default()
        };
        let request = Request {
            code: Default::default(),
            inputs: Payload::Utf8(Vec::new()),
            globals: None,
            settings,
            libraries: waiting.request.libraries.clone(),
        };
        Self { modules, run: Run::new(request, waiting.link.clone()), failure: Shared::new() }
    }
}
