//! Keeps `process.on('SIGSEGV')` from replacing our handler, and still serves its listeners.
//!
//! libuv sets a signal's handler when the first watcher of that signal starts, and resets it when the last one stops.
//! So with a watcher of our own always there, Node's come and go without touching the handler.

use std::ffi::{c_int, c_void};
use std::io;
use std::sync::atomic::{AtomicBool, Ordering};

use super::libuv;
use super::node_exports::function;
use super::unix_actions::handler_of;

type Callback = extern "C" fn(*mut c_void, c_int);

const UV_SIGNAL: c_int = 16;

pub struct Watcher {
    signal: c_int,
    /// The address of the `uv_signal_t`.
    handle: usize,
    is_busy: AtomicBool,
    start: unsafe extern "C" fn(*mut c_void, Callback, c_int) -> c_int,
    stop: unsafe extern "C" fn(*mut c_void) -> c_int,
    /// libuv's own handler, which tells the listeners.
    pub handler: usize,
}

impl Watcher {
    /// Leaves libuv's handler installed, for the caller to replace.
    ///
    /// # Safety
    /// `event_loop` is a libuv loop that is never run or closed.
    pub unsafe fn start(event_loop: *mut c_void, signal: c_int) -> io::Result<Self> {
        // SAFETY: the signatures are those of libuv 1.x, and the handle gets memory of the size that it asks for.
        let mut watcher = unsafe {
            let size = function::<unsafe extern "C" fn(c_int) -> usize>(c"uv_handle_size")?(UV_SIGNAL);
            let handle = libuv::leak_structure(size);
            let init = function::<unsafe extern "C" fn(*mut c_void, *mut c_void) -> c_int>(c"uv_signal_init")?;
            if init(event_loop, handle) != 0 {
                return Err(io::Error::other("libuv could not make a signal watcher"));
            }
            Self {
                signal,
                handle: handle as usize,
                is_busy: AtomicBool::new(false),
                start: function(c"uv_signal_start")?,
                stop: function(c"uv_signal_stop")?,
                handler: 0,
            }
        };
        watcher.watch();
        watcher.handler = handler_of(signal);
        Ok(watcher)
    }

    fn watch(&self) {
        extern "C" fn never_called(_handle: *mut c_void, _signal: c_int) {}
        // SAFETY: the handle is initialized, and only `start` and the holder of `is_busy` use it.
        unsafe { (self.start)(self.handle as *mut c_void, never_called, self.signal) };
    }

    /// Whether the process has a listener for the signal. If not, this leaves libuv's handler installed again.
    /// A signal handler may call it: libuv's lock on its watchers is made to be taken in one.
    pub fn has_listeners(&self) -> bool {
        if self.is_busy.swap(true, Ordering::Acquire) {
            // Another thread has the same signal, and will end the process if nobody listens.
            return true;
        }
        // SAFETY: the handle is initialized, and `is_busy` makes it ours.
        unsafe { (self.stop)(self.handle as *mut c_void) };
        let was_last = handler_of(self.signal) == libc::SIG_DFL;
        self.watch();
        self.is_busy.store(false, Ordering::Release);
        !was_last
    }
}
