//! Direct paths for the string methods that ordinary steps spend their time in.

mod buffers;
mod case;
mod normalize;
mod replace;
mod search;
mod split;
mod template;
mod uri;

use crate::engine::Js;
pub use buffers::{Builder, Elements};
pub use case::{to_lower_case, to_upper_case};
pub use replace::Rewrite;
pub use template::Template;

pub fn install() -> Js<()> {
    override_methods!("String.prototype", {
        "includes" => search::includes,
        "indexOf" => search::index_of,
        "lastIndexOf" => search::last_index_of,
        "normalize" => normalize::normalize,
        "replace" => |args| replace::replace(args, false),
        "replaceAll" => |args| replace::replace(args, true),
        "split" => split::split,
        "toLowerCase" => case::to_lower_case,
        "toUpperCase" => case::to_upper_case,
    });
    override_methods!("globalThis", {
        "encodeURIComponent" => uri::encode_component,
    });
    Ok(())
}
