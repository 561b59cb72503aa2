//! Sorting, which the engine does in another order than V8.

mod sort;
mod sort_keys;
mod timsort;

use crate::engine::Js;

pub fn install() -> Js<()> {
    sort::install()
}
