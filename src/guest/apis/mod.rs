//! What a guest is given beyond standard JavaScript. Each API has a folder, with its TypeScript half beside its Rust half.

pub mod clone;
pub mod console;
pub mod dayjs;
pub mod encoding;
pub mod fetch;
pub mod host_calls;
pub mod http;
pub mod node;
pub mod timers;
pub mod url;
pub mod utils;
