//! The engine's messages that have one fixed counterpart in V8.

/// The engine's message, and V8's.
const FIXED: &[(&str, &str)] = &[
    ("invalid array length", "Invalid array length"),
    ("invalid string length", "Invalid string length"),
    ("string too long", "Invalid string length"),
    ("invalid code point", "Invalid code point"),
    ("empty array", "Reduce of empty array with no initial value"),
    ("malformed UTF-8", "URI malformed"),
    ("expecting hex digit", "URI malformed"),
    ("expecting %", "URI malformed"),
    ("expecting surrogate pair", "URI malformed"),
    ("cannot convert to object", "Cannot convert undefined or null to object"),
    ("cannot convert symbol to string", "Cannot convert a Symbol value to a string"),
    ("cannot convert symbol to number", "Cannot convert a Symbol value to a number"),
    ("cannot convert BigInt to number", "Cannot convert a BigInt value to a number"),
    ("toPrimitive", "Cannot convert object to primitive value"),
    ("BigInt division by zero", "Division by zero"),
    ("invalid 'instanceof' right operand", "Right-hand side of 'instanceof' is not callable"),
    ("Date value is NaN", "Invalid time value"),
    ("class constructors must be invoked with 'new'", "Class constructor cannot be invoked without 'new'"),
    (
        "this is not initialized",
        "Must call super constructor in derived class before accessing 'this' or returning from derived constructor",
    ),
    ("object is not extensible", "Cannot add property, object is not extensible"),
    ("bad normalization form", "The normalization form should be one of NFC, NFD, NFKC, NFKD."),
    ("bigint argument with unary +", "Cannot convert a BigInt value to a number"),
    ("BigInt operands are forbidden for >>>", "BigInts have no unsigned right shift, use >> instead"),
    ("invalid value used as WeakMap key", "Invalid value used as weak map key"),
    ("invalid value used as WeakSet key", "Invalid value used in weak set"),
    ("not a Date object", "this is not a Date object."),
    ("out of bound", "Offset is outside the bounds of the DataView"),
    ("'this' can be initialized only once", "Super constructor may only be called once"),
    ("cannot invoke a running generator", "Generator is already running"),
    ("not a object", "CreateListFromArrayLike called on non-object"),
    ("regexp not supported", "The first argument must not be a regular expression"),
    ("invalid regular expression flags", "Invalid flags supplied to RegExp constructor"),
];

/// The same for a regular expression's pattern.
const PATTERN: &[(&str, &str)] = &[
    ("expecting ')'", "Unterminated group"),
    ("expecting ':'", "Invalid group"),
    ("unexpected end", "Unterminated character class or escape"),
    ("nothing to repeat", "Nothing to repeat"),
    ("syntax error", "Lone quantifier brackets"),
    ("extraneous characters at the end", "Unmatched ')'"),
    ("invalid class range", "Range out of order in character class"),
    ("invalid repetition count", "numbers out of order in {} quantifier"),
    ("invalid group", "Invalid group"),
    ("invalid group name", "Invalid capture group name"),
    ("duplicate group name", "Duplicate capture group name"),
    ("group name not defined", "Invalid named capture referenced"),
    ("too many captures", "Too many captures"),
    ("invalid escape sequence in regular expression", "Invalid escape"),
    ("invalid decimal escape in regular expression", "Invalid decimal escape"),
    ("back reference out of range in regular expression", "Invalid escape"),
    ("invalid character in class in regular expression", "Invalid character in character class"),
    ("invalid class set operation in regular expression", "Invalid set operation in character class"),
    ("expecting '{' after \\p", "Invalid property name"),
    ("unknown unicode general category", "Invalid property name"),
    ("unknown unicode property name", "Invalid property name"),
    ("unknown unicode property value", "Invalid property name"),
    ("unknown unicode script", "Invalid property name"),
];

fn find(table: &[(&str, &'static str)], message: &str) -> Option<&'static str> {
    table.iter().find(|(engine, _)| *engine == message).map(|(_, v8)| *v8)
}

pub fn fixed(message: &str) -> Option<&'static str> {
    find(FIXED, message)
}

pub fn of_pattern(message: &str) -> Option<&'static str> {
    find(PATTERN, message)
}
