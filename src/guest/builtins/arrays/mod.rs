//! The array methods that are in Rust: `join`, and sorting, which the engine does in another order than V8. Those that
//! move elements are in quickjs/c/objects/array-methods.c.

mod join;
mod sort;
mod sort_keys;
mod timsort;

use crate::engine::Js;

pub fn install() -> Js<()> {
    override_methods!("Array.prototype", {
        "join" => join::join,
        "sort" => sort::sort,
        "toSorted" => sort::to_sorted,
    });
    override_methods!("Uint8Array.prototype.__proto__", {
        "sort" => sort::sort_typed,
        "toSorted" => sort::sort_typed,
    });
    Ok(())
}
