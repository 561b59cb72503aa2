//! Built-in functions that compiled code does in place, once it has checked that the callee is the very same object.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Intrinsic {
    Floor,
    Ceil,
    Trunc,
    Round,
    Abs,
    Sqrt,
    Min,
    Max,
    Pow,
    Imul,
    CharCodeAt,
    CharAt,
    Push,
    IsArray,
    /// The getter of a typed array's `length`.
    TypedLength,
    /// The `next` of an array's iterator.
    NextElement,
}

impl Intrinsic {
    /// Each with an expression that gives it in a new engine.
    pub const ALL: [(Self, &str); 16] = [
        (Self::Floor, "Math.floor"),
        (Self::Ceil, "Math.ceil"),
        (Self::Trunc, "Math.trunc"),
        (Self::Round, "Math.round"),
        (Self::Abs, "Math.abs"),
        (Self::Sqrt, "Math.sqrt"),
        (Self::Min, "Math.min"),
        (Self::Max, "Math.max"),
        (Self::Pow, "Math.pow"),
        (Self::Imul, "Math.imul"),
        (Self::CharCodeAt, "''.charCodeAt"),
        (Self::CharAt, "''.charAt"),
        (Self::Push, "[].push"),
        (Self::IsArray, "Array.isArray"),
        (Self::TypedLength, "Uint8Array.prototype.__lookupGetter__('length')"),
        (Self::NextElement, "[].values().next"),
    ];
}
