//! The methods of arrays that the engine's own do in another order than V8's, or far more slowly.

mod sort;
mod sort_keys;
mod timsort;

use crate::engine::Js;

pub fn install() -> Js<()> {
    sort::install()
}
