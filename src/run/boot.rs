//! The request to prepare a new slot's image, and its result.

use super::{Fingerprint, Request, Run, Settings};
use crate::error::Failure;
use crate::guest::ModuleSet;
use crate::limits::Limits;
use crate::slot::Shared;

pub struct Boot {
    /// The guest modules to load ahead.
    pub modules: ModuleSet,
    /// The indexes of the libraries to load, and the fingerprint under which the image will be kept.
    pub libraries: Vec<usize>,
    pub fingerprint: Fingerprint,
    /// For each of the sandbox's libraries, whether an earlier boot of this image has run out of memory in it.
    pub is_too_large: Vec<bool>,
    /// What natives see while libraries load. An image serves many runs, so this has no code, no inputs and the default
    /// settings, but for the grants that the fingerprint covers. Its logs are dropped.
    pub run: Run,
    /// Stays empty if the boot succeeds.
    pub failure: Shared<Failure>,
}

impl Boot {
    /// A boot for the libraries of the `waiting` run, which takes nothing else from it but its grants and the way to
    /// the host.
    pub fn new(waiting: &Run, modules: ModuleSet, fingerprint: Fingerprint) -> Self {
        let settings = Settings {
            modules: waiting.settings().modules.clone(),
            apis: waiting.settings().apis.clone(),
            host_region: waiting.settings().host_region.clone(),
            limits: Limits { max_log_lines: 0, max_host_calls: 0, ..Limits::default() },
            ..Settings::default()
        };
        let request = Request {
            code: Default::default(),
            data: Shared::new(),
            settings: settings.into(),
            libraries: waiting.request.libraries.clone().filter(|_| fingerprint != Fingerprint::NO_LIBRARIES),
        };
        let mut run = Run::new(request, waiting.link.clone());
        run.is_boot = true;
        let is_too_large = waiting.libraries().iter().map(|library| library.is_too_large_for(fingerprint)).collect();
        Self { modules, libraries: waiting.used_libraries(), fingerprint, is_too_large, run, failure: Shared::new() }
    }
}
