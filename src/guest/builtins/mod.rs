//! Standard built-ins that we supply or replace, so that they answer as V8's do, or faster than the engine's.

/// Overrides methods of the object at a path from the global one: see [`crate::engine::Value::override_with`].
macro_rules! override_methods {
    ($holder:literal, { $($name:expr => $ours:expr,)* }) => {{
        let holder = crate::guest::built_in($holder)?;
        $(holder.get($name)?.override_with($ours);)*
    }};
}

mod arrays;
pub(super) mod date;
pub mod errors;
pub mod intl;
pub mod json;
mod numbers;
pub mod random;
mod regexp;
mod strings;

use crate::engine::Js;

pub fn install() -> Js<()> {
    errors::install()?;
    arrays::install()?;
    date::install()?;
    intl::install()?;
    json::install()?;
    numbers::install()?;
    random::install()?;
    regexp::install()?;
    strings::install()?;
    crate::engine::capture_built_ins();
    Ok(())
}
