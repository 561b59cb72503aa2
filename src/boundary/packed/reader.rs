//! Makes the engine's value from one that the host has packed.

use super::Packed;
use super::operations::Operation;
use crate::boundary::sequences::Sequences;
use crate::boundary::strings::Strings;
use crate::engine::{Atom, Attributes, Js, Value};

pub fn unpack(packed: &Packed) -> Js {
    let mut sequences = Sequences::new();
    let mut strings = Strings::for_document(packed.len());
    let mut stack = Vec::with_capacity(32);
    let pop = |stack: &mut Vec<Value>| stack.pop().expect("the operation has its values");
    for operation in packed.operations() {
        let value = match operation {
            Operation::Null => Value::NULL,
            Operation::Boolean(boolean) => boolean.into(),
            Operation::Int(int) => int.into(),
            Operation::Float(float) => float.into(),
            Operation::Text(text) => strings.value(text)?,
            Operation::Array(len) => {
                let start = stack.len() - len;
                Value::array_from(&mut stack, start)?
            }
            Operation::Object(sequence) | Operation::Dictionary(sequence) => sequences.object(sequence, &mut stack)?,
            Operation::Key(parent) => {
                sequences.extend(parent, Atom::from_value(&pop(&mut stack))?);
                continue;
            }
            Operation::Entry => {
                let key = pop(&mut stack);
                let value = pop(&mut stack);
                let object = pop(&mut stack);
                object.define(&Atom::from_value(&key)?, value, Attributes::Enumerable)?;
                object
            }
            Operation::Keys | Operation::ForHost => unreachable!("the host does not write this operation"),
        };
        stack.push(value);
    }
    Ok(pop(&mut stack))
}
