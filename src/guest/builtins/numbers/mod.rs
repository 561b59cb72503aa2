//! `Math`, `parseInt` and `Number.prototype.toString`, to V8's last digit.

mod decimal;
mod parse_int;
mod radix;

use crate::engine::{self, Args, ErrorType, Js, Value, throw};
use crate::fdlibm;

macro_rules! unary {
    ($function:path) => {
        |args| Ok($function(args[0].to_number()?).into())
    };
}

pub fn install() -> Js<()> {
    override_methods!("globalThis", {
        "parseFloat" => decimal::parse_float,
        "parseInt" => parse_int::parse_int,
    });
    override_methods!("Number.prototype", {
        "toFixed" => decimal::to_fixed,
        "toString" => to_string,
    });
    override_methods!("Math", {
        "acos" => unary!(libm::acos),
        "acosh" => unary!(fdlibm::acosh),
        "asin" => unary!(libm::asin),
        "asinh" => unary!(fdlibm::asinh),
        "atan" => unary!(libm::atan),
        "atan2" => |args| Ok(fdlibm::atan2(args[0].to_number()?, args[1].to_number()?).into()),
        "atanh" => unary!(fdlibm::atanh),
        "cbrt" => unary!(fdlibm::cbrt),
        "cos" => unary!(fdlibm::cos),
        "cosh" => unary!(fdlibm::cosh),
        "exp" => unary!(fdlibm::exp),
        "expm1" => unary!(libm::expm1),
        "hypot" => hypot,
        "log" => unary!(fdlibm::log),
        "log10" => unary!(fdlibm::log10),
        "log1p" => unary!(fdlibm::log1p),
        "log2" => unary!(libm::log2),
        "sin" => unary!(fdlibm::sin),
        "sinh" => unary!(fdlibm::sinh),
        "tan" => unary!(libm::tan),
        "tanh" => unary!(fdlibm::tanh),
    });
    Ok(())
}

/// Scales by the largest term and sums with Kahan's compensation, as V8 does.
fn hypot(args: Args) -> Js {
    let terms = args.all.iter().map(|term| Ok(term.to_number()?.abs())).collect::<Js<Vec<_>>>()?;
    let largest = terms.iter().copied().fold(0.0, f64::max);
    if largest.is_infinite() || (largest == 0.0 && !terms.iter().any(|term| term.is_nan())) {
        return Ok(largest.into());
    }
    let (sum, _) = terms.iter().fold((0.0, 0.0), |(sum, lost): (f64, f64), term| {
        let addend = (term / largest) * (term / largest) - lost;
        (sum + addend, ((sum + addend) - sum) - addend)
    });
    Ok((sum.sqrt() * largest).into())
}

/// The number in a primitive or a `Number` object, for the named method.
pub fn this_number(this: &Value, method: &str) -> Js<f64> {
    let boxed = || this.unboxed().filter(|_| this.class() == engine::Class::Boxed)?.as_number();
    let refuse = || throw(ErrorType::TypeError, format!("Number.prototype.{method} requires that 'this' be a Number"));
    this.as_number().or_else(boxed).ok_or_else(refuse)
}

fn to_string(args: Args) -> Js {
    let number = this_number(args.this, "toString")?;
    let radix = if args[0].is_undefined() { 10.0 } else { args[0].to_number()? };
    if !(2.0..37.0).contains(&radix) {
        return Err(throw(ErrorType::RangeError, "toString() radix argument must be between 2 and 36"));
    }
    if radix as u32 == 10 || !number.is_finite() {
        return Ok(Value::from(number).to_string()?.into());
    }
    radix::to_string(number, radix as u32)
}
