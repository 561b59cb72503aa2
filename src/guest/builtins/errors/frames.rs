//! The guest's own frames among the engine's call sites.

use super::CODE_FILE;
use crate::engine::{ErrorOrigin, Js, Value};
use crate::run::{Run, with_run};
use crate::source::{Operation, Site, Sites};

pub struct Frame {
    function: String,
    /// The source offset that the engine blames.
    pub offset: usize,
    /// The one to show.
    pub anchor: usize,
    /// Nothing lies above it, so the failure is in its own code.
    pub is_innermost: bool,
}

pub fn of_guest(error: &Value, sites: &Value, origin: ErrorOrigin) -> Js<Vec<Frame>> {
    let mut frames = Vec::new();
    let mut callee = String::new();
    for index in 0..sites.length()? {
        let site = sites.get_index(index)?;
        let name = site.invoke("getFunctionName", &[])?;
        let function =
            if name.is_string() { name.to_string()?.units().truncated(200).to_string() } else { String::new() };
        if frames.is_empty() && origin == ErrorOrigin::Requested && is_constructing(&site, error)? {
            callee = function;
            continue;
        }
        if let Some(offset) = source_offset(&site)? {
            let call = match (index, origin) {
                (0, ErrorOrigin::Operation { .. }) => None,
                (0, _) => call_at(offset, |site| site.operation == Operation::New || site.name.ends_with("Error")),
                _ => call_at(offset, |site| site.name == callee),
            };
            frames.push(Frame {
                function: function.clone(),
                offset,
                anchor: call.unwrap_or(offset),
                is_innermost: index == 0,
            });
        }
        callee = function;
    }
    Ok(frames)
}

/// An error of a subclass is placed at its `new`, not in its constructor.
fn is_constructing(site: &Value, error: &Value) -> Js<bool> {
    if !site.invoke("isConstructor", &[])?.is_truthy() {
        return Ok(false);
    }
    let function = site.invoke("getFunction", &[])?;
    Ok(function.is_function() && error.is_instance_of(&function)?)
}

fn source_offset(site: &Value) -> Js<Option<usize>> {
    let file = site.invoke("getFileName", &[])?;
    if !file.is_string() || file.to_string()?.to_utf8().as_bytes() != CODE_FILE.to_bytes() {
        return Ok(None);
    }
    let number = |getter| Ok(site.invoke(getter, &[])?.to_number()? as u32);
    let (line, column) = (number("getLineNumber")?, number("getColumnNumber")?);
    Ok(with_run(|run| Some(run.program().positions.get()?.source_offset(line, column))))
}

/// The sites that the engine would blame on this offset, in the order in which they run.
pub fn suspects(offset: usize) -> Vec<Site> {
    with_run(|run| sites(run).at(offset).cloned().collect())
}

fn sites(run: &Run) -> &Sites {
    let (program, settings) = (run.program(), run.settings());
    program.sites.get_or_make(|| Sites::of(&program.source, settings.language, settings.form))
}

fn call_at(offset: usize, is_likely: impl Fn(&Site) -> bool) -> Option<usize> {
    let mut calls = suspects(offset);
    calls.retain(|site| matches!(site.operation, Operation::Call { .. } | Operation::New));
    calls.iter().find(|site| is_likely(site)).or(calls.first()).map(|site| site.anchor)
}

impl Frame {
    pub fn line(&self) -> String {
        let locate = |run: &Run| Some(run.program().positions.get()?.locate(&run.program().source, self.anchor));
        let Some(at) = with_run(locate) else { return String::new() };
        let place = format!("{}:{}:{}", CODE_FILE.to_string_lossy(), at.line, at.column);
        match self.function.as_str() {
            "" | "<eval>" => format!("\n    at {place}"),
            function => format!("\n    at {function} ({place})"),
        }
    }
}
