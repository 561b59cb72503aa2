//! What axios and `fetch` share: the call that has the host make a request.

use super::host_calls;
use crate::engine::Value;
use crate::guest::builtins::errors;
use crate::guest::modules::Natives;
use crate::run::Service;

pub const NATIVES: Natives = &[
    ("request", 1, |args| host_calls::start(Service::Http, None, &args[0])),
    ("placeAt", 2, |args| errors::place_at(&args[0], &args[1]).map(|()| Value::UNDEFINED)),
];
