//! Sets of the engine's value tags.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use quickjs as qjs;

/// A tag's bit is the tag modulo 32, which is how a processor reads a shift count. So counted values, whose tags are
/// negative, have the upper bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Types(pub u32);

impl Types {
    pub const NONE: Self = Self(0);
    pub const INT: Self = Self::of(qjs::JS_TAG_INT);
    pub const BOOL: Self = Self::of(qjs::JS_TAG_BOOL);
    pub const NULL: Self = Self::of(qjs::JS_TAG_NULL);
    pub const UNDEFINED: Self = Self::of(qjs::JS_TAG_UNDEFINED);
    pub const FLOAT: Self = Self::of(qjs::JS_TAG_FLOAT64);
    pub const STRING: Self = Self::of(qjs::JS_TAG_STRING);
    pub const SYMBOL: Self = Self::of(qjs::JS_TAG_SYMBOL);
    pub const OBJECT: Self = Self::of(qjs::JS_TAG_OBJECT);
    /// What a `let` or `const` holds before its declaration has run.
    pub const UNINITIALIZED: Self = Self::of(qjs::JS_TAG_UNINITIALIZED);
    /// The marker that a `try` or a `for…of` leaves on the operand stack.
    pub const CATCH: Self = Self::of(qjs::JS_TAG_CATCH_OFFSET);

    pub const NUMBER: Self = Self(Self::INT.0 | Self::FLOAT.0);
    pub const NULLISH: Self = Self(Self::NULL.0 | Self::UNDEFINED.0);
    /// The payload of these is their value as an int, and so is zero exactly when they are falsy.
    pub const INT_LIKE: Self = Self(Self::INT.0 | Self::BOOL.0 | Self::NULLISH.0);
    pub const COUNTED: Self = Self(0xFFFF_0000);
    /// What the operand stack can hold.
    pub const ANY: Self = Self(!Self::UNINITIALIZED.0);
    /// What a variable can hold.
    pub const ANY_VARIABLE: Self = Self(!0);

    pub const fn of(tag: i32) -> Self {
        Self(1 << (tag & 31))
    }

    /// The tag, if the set has exactly one.
    pub fn tag(self) -> Option<i32> {
        let bit = self.0.trailing_zeros() as i32;
        self.0.is_power_of_two().then_some(if self.is(Self::COUNTED) { bit - 32 } else { bit })
    }

    /// Whether every value of these types is one of `other`.
    pub fn is(self, other: Self) -> bool {
        self - other == Self::NONE
    }

    pub fn may_be(self, other: Self) -> bool {
        self & other != Self::NONE
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Types {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Types {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
