//! What the parent of sandboxed processes needs from the addon.

use std::cell::RefCell;
use std::rc::Rc;

use napi::{Env, Result};
use napi_derive::napi;

use crate::system::end_child;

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
