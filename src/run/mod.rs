//! What a run shares between its slot and the outside. All of it lives outside the slot.
//!
//! | type | who calls it |
//! | --- | --- |
//! | [`Run`] | the code inside the slot, by way of [`with_run`] |
//! | [`Ticket`] | the scheduler and the port |
//! | [`Boot`] | the code that prepares a new slot's image |

mod boot;
mod history;
mod inside;
mod libraries;
mod link;
mod logs;
mod mailbox;
mod program;
mod request;
mod tenant;
mod ticket;

use crate::error::Failure;
use crate::slot::DeepClone;
use crate::text::Text;
pub use boot::Boot;
pub use inside::{Run, Stage, with_run};
pub use libraries::{Fingerprint, Libraries, Library, LoadTime};
pub use link::{Reply, ReplyStatus};
pub use logs::{LogLines, Logs};
pub use mailbox::{Event, Mailbox, Mailboxes, Service, Stats};
pub use program::Program;
pub use request::{Data, Payload, Region, Request, Settings};
pub use tenant::Tenant;
pub use ticket::Ticket;

#[derive(Clone)]
pub struct Output {
    pub value: Payload,
    /// A CommonJS run returned a plain object with a `json` or `binary` key.
    pub is_item: bool,
}

pub type Outcome = Result<Output, Failure>;

impl DeepClone for Text {}
impl DeepClone for Failure {}
