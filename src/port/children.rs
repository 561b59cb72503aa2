//! What the parent of sandboxed processes needs from the addon.

use std::cell::RefCell;
use std::rc::Rc;

use napi::bindgen_prelude::AsyncTask;
use napi::{Env, JsString, Result, Task};
use napi_derive::napi;
use serde::de::IgnoredAny;

use crate::system::{end_child, text_of};
use crate::text::Text;

/// The children of one JavaScript thread. A Worker that is terminated waits for none, which would leave zombies.
#[napi]
pub struct Children(Rc<RefCell<Vec<u32>>>);

#[napi]
impl Children {
    /// Those that are left when the thread ends are killed and waited for.
    #[napi(constructor, catch_unwind)]
    pub fn new(env: Env) -> Result<Self> {
        let pids = Rc::new(RefCell::new(Vec::new()));
        env.add_env_cleanup_hook(pids.clone(), |pids| pids.take().into_iter().for_each(end_child))?;
        Ok(Self(pids))
    }

    #[napi(catch_unwind)]
    pub fn add(&self, pid: u32) {
        self.0.borrow_mut().push(pid);
    }

    #[napi(catch_unwind)]
    pub fn delete(&self, pid: u32) {
        self.0.borrow_mut().retain(|&other| other != pid);
    }
}

pub struct JsonCheck(Text);

impl Task for JsonCheck {
    type Output = bool;
    type JsValue = bool;

    fn compute(&mut self) -> Result<bool> {
        // Whatever is beyond ASCII may stand where a tilde may: in a string, and nowhere else.
        let ascii: Vec<u8> = self.0.as_str().units().map(|unit| unit.min(b'~'.into()) as u8).collect();
        Ok(serde_json::from_slice::<IgnoredAny>(&ascii).is_ok())
    }

    fn resolve(&mut self, _env: Env, is_json: bool) -> Result<bool> {
        Ok(is_json)
    }
}

/// Checks text from a child on another thread, and makes none of its values.
#[napi(catch_unwind, ts_return_type = "Promise<boolean>")]
pub fn is_json(text: JsString, is_wide: bool) -> Result<AsyncTask<JsonCheck>> {
    Ok(AsyncTask::new(JsonCheck(text_of(text, is_wide)?)))
}
