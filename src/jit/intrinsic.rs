//! Built-in functions that compiled code does in place, once it has checked that the callee is the very same object.

use quickjs::layout as c;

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
    Sin,
    Cos,
    Asin,
    Acos,
    Atan,
    Exp,
    Log,
    CharCodeAt,
    CharAt,
    Push,
    IsArray,
    /// The getter of a typed array's `length`.
    TypedLength,
}

impl Intrinsic {
    /// Each with its number among the engine's originals.
    pub const ALL: [(Self, i32); 22] = [
        (Self::Floor, c::ORIGINAL_MATH_FLOOR),
        (Self::Ceil, c::ORIGINAL_MATH_CEIL),
        (Self::Trunc, c::ORIGINAL_MATH_TRUNC),
        (Self::Round, c::ORIGINAL_MATH_ROUND),
        (Self::Abs, c::ORIGINAL_MATH_ABS),
        (Self::Sqrt, c::ORIGINAL_MATH_SQRT),
        (Self::Min, c::ORIGINAL_MATH_MIN),
        (Self::Max, c::ORIGINAL_MATH_MAX),
        (Self::Pow, c::ORIGINAL_MATH_POW),
        (Self::Imul, c::ORIGINAL_MATH_IMUL),
        (Self::Sin, c::ORIGINAL_MATH_SIN),
        (Self::Cos, c::ORIGINAL_MATH_COS),
        (Self::Asin, c::ORIGINAL_MATH_ASIN),
        (Self::Acos, c::ORIGINAL_MATH_ACOS),
        (Self::Atan, c::ORIGINAL_MATH_ATAN),
        (Self::Exp, c::ORIGINAL_MATH_EXP),
        (Self::Log, c::ORIGINAL_MATH_LOG),
        (Self::CharCodeAt, c::ORIGINAL_CHAR_CODE_AT),
        (Self::CharAt, c::ORIGINAL_CHAR_AT),
        (Self::Push, c::ORIGINAL_ARRAY_PUSH),
        (Self::IsArray, c::ORIGINAL_IS_ARRAY),
        (Self::TypedLength, c::ORIGINAL_TYPED_LENGTH),
    ];
}
