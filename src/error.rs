//! Why a run failed, as the host receives it.

use serde::Serialize;

use crate::text::Text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Syntax,
    Entry,
    Runtime,
    Timeout,
    Memory,
    Stack,
    Unsettled,
    Input,
    Output,
    Aborted,
    Overloaded,
    Internal,
}

#[derive(Clone, Debug, Serialize)]
pub struct Failure {
    pub kind: Kind,
    /// Crosses as a string of its own, since it may hold lone surrogates.
    #[serde(skip)]
    pub message: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    #[serde(flatten)]
    pub place: Option<Box<Place>>,
}

/// A position in the source as the user typed it.
#[derive(Clone, Debug, Serialize)]
pub struct Place {
    pub line: u32,
    pub column: u32,
    pub frame: String,
}

impl Failure {
    pub fn new(kind: Kind, message: impl AsRef<str>) -> Self {
        Self { kind, message: message.as_ref().into(), name: None, stack: None, place: None }
    }

    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.to_owned()), ..self }
    }

    /// A refusal that names the limit and its value.
    pub fn over_limit(kind: Kind, what: &str, option: &str, value: impl std::fmt::Display) -> Self {
        Self::new(kind, format!("{what} ({option} is {value})"))
    }

    pub fn source_too_large(limit: usize) -> Self {
        Self::over_limit(Kind::Input, "The code is too large", "maxSourceBytes", limit)
    }

    pub fn inputs_too_large(limit: usize) -> Self {
        Self::over_limit(Kind::Input, "The inputs are too large as JSON", "maxInputBytes", limit)
    }

    pub fn aborted() -> Self {
        Self::new(Kind::Aborted, "The run was aborted")
    }

    /// The panic's own message goes to stderr, where the guest's author does not see it.
    pub fn internal() -> Self {
        Self::new(Kind::Internal, "The sandbox met an internal error")
    }
}
