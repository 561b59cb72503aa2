//! From a request's source to a script, by way of the program cache.

use super::failure::place;
use crate::engine::Script;
use crate::error::{Failure, Kind};
use crate::guest::builtins::errors::CODE_FILE;
use crate::run::{Run, Settings};
use crate::source::{self, SourceError, SourceErrorKind};

pub fn program(run: &Run) -> Result<Script, Failure> {
    let program = run.program();
    let Settings { language, form, .. } = *run.settings();
    if let Some(bytecode) = program.bytecode.get() {
        check_imports(run)?;
        return Ok(Script::load(bytecode)?);
    }
    let prepared = source::prepare(&program.source, language, form).map_err(|error| {
        // An import that is not granted says more than that no entry was found.
        let refused_import = match error.kind {
            SourceErrorKind::Entry => source::refused_import(&program.source, language, form, &run.grants()),
            SourceErrorKind::Syntax => None,
        };
        refusal(run, refused_import.unwrap_or(error))
    })?;
    program.imports.keep(&prepared.imports);
    check_imports(run)?;
    program.positions.keep(&prepared.positions);
    let script = Script::compile(&prepared.text, CODE_FILE).map_err(|thrown| match Failure::from(thrown) {
        failure if failure.kind != Kind::Runtime => failure,
        // The engine's syntax errors are vague. A full check is too slow for every run, but usually says more.
        failure => source::first_error(&program.source, language, form)
            .map_or(Failure { kind: Kind::Syntax, ..failure }, |error| refusal(run, error)),
    })?;
    program.bytecode.keep(&script.to_bytecode(true)?);
    Ok(script)
}

/// A program serves runs with any grants, so each run checks for itself.
fn check_imports(run: &Run) -> Result<(), Failure> {
    match run.program().imports.get() {
        Some(imports) if !imports.statements.is_empty() => {
            imports.check(&run.grants()).map_err(|error| refusal(run, error))
        }
        _ => Ok(()),
    }
}

fn refusal(run: &Run, error: SourceError) -> Failure {
    let failure = match error.kind {
        SourceErrorKind::Syntax => Failure::new(Kind::Syntax, error.message).named("SyntaxError"),
        SourceErrorKind::Entry => Failure::new(Kind::Entry, error.message),
    };
    Failure { place: error.offset.map(|offset| place(run, offset)), ..failure }
}
