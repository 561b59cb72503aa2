//! Questions to the host's Intl thread. One is `spec \n method \n arguments`, and its answer is JSON.

use std::cell::RefCell;
use std::num::NonZero;

use lru::LruCache;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;

use crate::boundary::{self, Style};
use crate::engine::{self, ErrorType, Js, Thrown, Type, Value, throw};
use crate::guest::builtins::json;
use crate::limits::{KIB, MAX_INTL_REQUEST};
use crate::run::{ReplyStatus, Service, with_run};
use crate::slot::{Guarded, Shared};
use crate::text::{Str, Text};

/// Answers that cannot change, shared by all runs, so that most never wait for the thread.
fn remembered() -> &'static Guarded<LruCache<String, Text>> {
    static ANSWERS: Shared<Guarded<LruCache<String, Text>>> = Shared::new();
    ANSWERS.get_or_make_outside(|| Guarded::new(LruCache::new(NonZero::new(512).expect("not zero"))))
}

/// The thread may have been replaced while it had the question.
const ATTEMPTS: usize = 3;

pub fn too_large() -> Thrown {
    throw(ErrorType::RangeError, format!("Intl takes at most {MAX_INTL_REQUEST} characters of arguments in one call"))
}

/// JSON has no NaN, negative zero, BigInt or undefined, so those cross as `{ type: text }`.
pub fn question(spec: Str, method: &str, arguments: &[Value]) -> Js<Text> {
    let mut question = Text::from(spec);
    question.push_str(&format!("\n{method}\n["));
    for (index, argument) in arguments.iter().enumerate() {
        question.push_str(if index > 0 { "," } else { "" });
        match (argument.type_of(), argument.as_number()) {
            (Type::Undefined, _) => question.push_str(r#"{"$undefined":""}"#),
            (Type::BigInt, _) => question.push_str(&format!(r#"{{"$bigint":"{}"}}"#, argument.to_utf8()?)),
            (_, Some(0.0)) if argument.as_int().is_none() && argument.to_number()?.is_sign_negative() => {
                question.push_str("-0")
            }
            (_, Some(number)) if !number.is_finite() => {
                question.push_str(&format!(r#"{{"$number":"{}"}}"#, argument.to_utf8()?))
            }
            _ => drop(
                boundary::write(&mut question, argument, Style::limited(MAX_INTL_REQUEST, 8))
                    .map_err(|_| too_large())?,
            ),
        }
    }
    question.push_byte(b']');
    if question.len() > MAX_INTL_REQUEST { Err(too_large()) } else { Ok(question) }
}

pub fn ask(question: Str) -> Js<Text> {
    let mut attempts = 1;
    loop {
        let reply = with_run(|run| run.ask(Service::Intl, question));
        let text = reply.text.as_str().to_utf8();
        return match reply.status {
            ReplyStatus::Done => Ok(reply.text),
            ReplyStatus::Lost if attempts < ATTEMPTS => {
                attempts += 1;
                continue;
            }
            ReplyStatus::Lost => Err(throw(ErrorType::Error, format!("Intl is not available: {text}"))),
            ReplyStatus::Failed => Err(match text.split_once(": ") {
                Some(("TypeError", message)) => throw(ErrorType::TypeError, message),
                Some(("RangeError", message)) => throw(ErrorType::RangeError, message),
                _ => throw(ErrorType::Error, text),
            }),
        };
    }
}

pub fn ask_once(question: Str) -> Js<Text> {
    remember(question, || ask(question))
}

/// Keeps what `find` makes of a question for all runs.
pub fn remember(question: Str, find: impl FnOnce() -> Js<Text>) -> Js<Text> {
    let key = question.to_utf8();
    if let Some(answer) = remembered().fetch(|answers| answers.get(&*key).cloned()) {
        return Ok(answer);
    }
    let answer = find()?;
    if key.len() + answer.len() < 16 * KIB {
        remembered().with(|answers| drop(answers.put(str::to_owned(&key), answer.clone())));
    }
    Ok(answer)
}

/// Records repeat their values, such as a count or a country. These answers are the run's data, so no other run sees them.
pub fn ask_once_in_run(question: Str) -> Js<Text> {
    #[derive(Default)]
    struct Answers(RefCell<FxHashMap<Vec<u16>, Text>>);
    const MAX_ANSWERS: usize = 1024;
    const MAX_UNITS: usize = 512;

    let answers = &engine::session_local::<Answers>().0;
    let key: Vec<u16> = question.units().collect();
    if let Some(answer) = answers.borrow().get(&key) {
        return Ok(answer.clone());
    }
    let answer = ask(question)?;
    let mut answers = answers.borrow_mut();
    if answers.len() == MAX_ANSWERS {
        answers.clear();
    }
    if key.len() + answer.len() <= MAX_UNITS {
        answers.insert(key, answer.clone());
    }
    Ok(answer)
}

pub fn value_of(answer: &Text) -> Js {
    if answer.len() == 0 { Ok(Value::UNDEFINED) } else { json::read(answer.as_str(), 16) }
}

/// `None` for an answer of another form, such as the `null` that says that there is no shortcut.
pub fn parse<T: DeserializeOwned>(answer: &Text) -> Option<T> {
    serde_json::from_str(&answer.as_str().to_utf8()).ok()
}

/// A question that needs no formatter.
pub fn query(name: &str, arguments: &[Value]) -> Js {
    value_of(&ask_once(question(Str::Latin1(b""), name, arguments)?.as_str())?)
}
