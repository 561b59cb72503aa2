//! Prepared text is judged by what the real engine makes of it.

mod check;
mod forms;
mod languages;
mod positions;

use rquickjs::context::EvalOptions;
use rquickjs::{CatchResultExt, CaughtError, Context, Runtime};

use super::{Form, Language, SourceError, prepare};

/// The completion value, which must be a string, or the error's message and stack.
fn evaluate(text: &str) -> Result<String, String> {
    let runtime = Runtime::new().unwrap();
    Context::full(&runtime).unwrap().with(|context| {
        let mut options = EvalOptions::default();
        options.strict = false;
        context.eval_with_options(text, options).catch(&context).map_err(|error| match error {
            CaughtError::Exception(error) => format!("{}\n{}", error.message().unwrap(), error.stack().unwrap()),
            other => other.to_string(),
        })
    })
}

/// The JSON of what the entry returns.
fn run_as(source: &str, language: Language) -> String {
    let text = prepare(source, language, Form::Script).unwrap_or_else(|error| panic!("{source}: {error:?}")).text;
    let (body, entry) = text.rsplit_once(';').unwrap();
    evaluate(&format!("{body};JSON.stringify({entry}())")).unwrap_or_else(|error| panic!("{text}: {error}"))
}

#[track_caller]
fn assert_results(cases: &[(&str, &str)]) {
    for (source, expected) in cases {
        assert_eq!(run_as(source, Language::Either), *expected, "{source}");
    }
}

#[track_caller]
fn refusal(source: &str) -> SourceError {
    prepare(source, Language::Either, Form::Script).expect_err(source)
}
