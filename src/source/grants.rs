//! What the host gives a run beyond standard JavaScript, as far as a source can name it.

use crate::catalog::{GLOBALS, Module};

/// Enough to help an author choose, however many libraries a sandbox has.
const MAX_LISTED_MODULES: usize = 60;

#[derive(Default)]
pub struct Grants<'a> {
    /// `None` if the code has no `require`.
    pub modules: Option<&'a [String]>,
    pub apis: &'a [String],
    pub libraries: Vec<&'a str>,
    /// `None` if the code has no `host`.
    pub host_functions: Option<&'a [String]>,
    /// The other globals that the host defines. Only `checkCode` is told of them.
    pub globals: &'a [String],
    /// For `checkCode`: patterns such as `a.*.b` or `a().b`, each with what to do instead.
    pub refused_names: &'a [(String, String)],
    /// For `checkCode`: whether the engine compiles a regular expression's literal. oxc refuses a few that it takes.
    pub takes_literal: Option<fn(&str) -> bool>,
}

/// What `require` finds for a name.
pub enum Provider {
    Module(&'static Module),
    /// By its index among the sandbox's.
    Library(usize),
}

impl Grants<'_> {
    pub fn has_require(&self) -> bool {
        self.modules.is_some()
    }

    /// As in Node, its own modules go before a package of the same name. A host's package goes before one of ours.
    /// A library can load another even where the guest has no `require`.
    pub fn provider(&self, specifier: &str) -> Option<Provider> {
        let is_granted = |module: &&Module| self.modules.unwrap_or_default().iter().any(|name| name == module.name);
        let library = self.libraries.iter().position(|name| *name == specifier).map(Provider::Library);
        match Module::providing(specifier).filter(is_granted) {
            Some(module) if module.members.is_some() || library.is_none() => Some(Provider::Module(module)),
            _ => library,
        }
    }

    pub fn can_require(&self, specifier: &str) -> bool {
        self.has_require() && self.provider(specifier).is_some()
    }

    pub fn has_global(&self, name: &str) -> bool {
        let is_of_api = |api: &String| GLOBALS.iter().any(|global| global.name == name && global.api == api);
        (name == "require" && self.has_require())
            || (name == "host" && self.host_functions.is_some())
            || self.libraries.contains(&name)
            || self.globals.iter().any(|global| global == name)
            || self.apis.iter().any(is_of_api)
    }

    /// Why `require(specifier)` fails.
    pub fn not_found(&self, specifier: &str) -> String {
        format!("Cannot find module '{specifier:.200}': it is not allowed. {}", self.choice())
    }

    /// Why an `import` of this name fails.
    pub fn not_importable(&self, specifier: &str) -> String {
        if self.has_require() {
            format!("Cannot find module '{specifier:.200}' to import: it is not allowed. {}", self.choice())
        } else {
            format!("Cannot import '{specifier:.200}' here: modules can't be imported")
        }
    }

    fn choice(&self) -> String {
        let modules = self.modules.unwrap_or_default().iter().map(String::as_str);
        let mut names: Vec<_> = modules.chain(self.libraries.iter().copied()).collect();
        if names.len() > MAX_LISTED_MODULES {
            names.truncate(MAX_LISTED_MODULES);
            names.push("…");
        }
        format!("Modules allowed here: {}", if names.is_empty() { "none".to_owned() } else { names.join(", ") })
    }
}
