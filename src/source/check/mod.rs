//! Says what is wrong with a source, or probably is, without running it.

mod lint;
mod module_entry;
mod modules;
mod script_entry;
mod top_level;

use oxc::allocator::Allocator;
use oxc::span::Span;
use serde::Serialize;

use super::imports::Imports;
use super::parse::{analyze, parse};
use super::position::{Lines, frame};
use super::problem::{Cause, Problem};
use super::{Form, Grants, Language, translate};

const MAX_DIAGNOSTICS: usize = 50;

#[derive(Debug, Serialize)]
pub struct Report {
    pub ok: bool,
    /// The entry function's name, or `default` if it has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<String>,
    /// Errors, then warnings, each in source order.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: &'static str,
    pub message: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub frame: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

pub fn check(source: &str, language: Language, form: Form, grants: &Grants) -> Report {
    let allocator = Allocator::new();
    let parsed = parse(&allocator, source, language, form);
    let program = &parsed.program;
    let (scoping, early_errors) = analyze(program);
    let mut findings = lint::lint(program, &scoping, form, grants);
    findings.extend(parsed.problems.iter().cloned().chain(early_errors).map(Finding::from));
    let is_well_formed = !has_errors(&findings);
    findings.extend(modules::lint(program, &scoping, grants));

    let mut imports = Imports { statements: parsed.imports.clone(), loader: None };
    let mut entry = None;
    if is_well_formed {
        let about_entry = match form {
            Form::Script => script_entry::lint(program),
            Form::CommonJs => module_entry::lint(program, &scoping),
        };
        match translate(&allocator, parsed, form, &mut imports) {
            Ok(translation) => entry = translation.entry.filter(|_| !has_errors(about_entry.as_slice())),
            Err(problem) => findings.push(problem.into()),
        }
        findings.extend(about_entry);
    }
    findings.extend(imports.refused(grants).take(MAX_DIAGNOSTICS).map(Finding::from));

    findings.sort_by_key(|finding| (finding.severity, finding.span.start));
    findings.dedup();
    findings.truncate(MAX_DIAGNOSTICS);
    let lines = Lines::new(source);
    Report {
        ok: !has_errors(&findings),
        entry: entry.map(|entry| entry.name.to_owned()),
        diagnostics: findings.into_iter().map(|finding| finding.located(source, &lines)).collect(),
    }
}

/// A diagnostic before the work of locating it, which is done only for those that are kept.
#[derive(PartialEq)]
struct Finding {
    severity: Severity,
    code: &'static str,
    message: String,
    span: Span,
}

impl Finding {
    fn warning(code: &'static str, message: String, span: Span) -> Self {
        Self { severity: Severity::Warning, code, message, span }
    }

    fn located(self, source: &str, lines: &Lines) -> Diagnostic {
        let start = lines.locate(source, self.span.start as usize);
        let end = lines.locate(source, self.span.end as usize);
        Diagnostic {
            severity: self.severity,
            code: self.code,
            message: self.message,
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
            frame: frame(source, lines, self.span.start as usize),
        }
    }
}

impl From<Problem> for Finding {
    fn from(problem: Problem) -> Self {
        let code = match problem.cause {
            Cause::Syntax => "syntax",
            Cause::Import => "import",
            Cause::NoEntry => "no-entry",
        };
        Self { severity: Severity::Error, code, message: problem.message, span: problem.span }
    }
}

fn has_errors(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.severity == Severity::Error)
}
