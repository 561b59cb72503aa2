//! Queues work on libuv's threadpool from any thread.
//!
//! Node-API can do so only on a JavaScript thread, and ties the work to it: a busy event loop would then stall runs,
//! and a Worker could not end while its work item served other threads' runs. The pool belongs to the process, so a
//! private loop reaches the same threads without either tie.

use std::ffi::{c_int, c_void};
use std::io;
use std::sync::Mutex;

use super::libuv;
use super::node_exports::function;
use crate::sync::lock;

type Work = extern "C" fn(*mut Request);
type AfterWork = extern "C" fn(*mut Request, c_int);
type QueueWork = unsafe extern "C" fn(*mut c_void, *mut Request, Work, AfterWork) -> c_int;
type RunLoop = unsafe extern "C" fn(*mut c_void, c_int) -> c_int;

const UV_RUN_NOWAIT: c_int = 2;

/// A `uv_work_t`: its public `data` field, then more room than libuv needs for the rest on any platform.
#[repr(C)]
struct Request {
    job: fn(),
    private: [usize; 63],
}

/// A turn of the loop frees the requests that are done. It takes several system calls, so it waits for this many.
const REQUESTS_PER_TURN: usize = 32;

struct EventLoop {
    address: usize,
    requests: usize,
}

pub struct ThreadPool {
    /// The lock makes whoever holds it the loop's thread.
    event_loop: Mutex<EventLoop>,
    queue_work: QueueWork,
    run_loop: RunLoop,
}

impl ThreadPool {
    /// Made once for the process.
    pub fn new() -> io::Result<Self> {
        // SAFETY: the signatures are those of libuv 1.x.
        let (queue_work, run_loop) = unsafe { (function(c"uv_queue_work")?, function(c"uv_run")?) };
        Ok(Self {
            event_loop: Mutex::new(EventLoop { address: libuv::new_loop()? as usize, requests: 0 }),
            queue_work,
            run_loop,
        })
    }

    /// Has a pool thread call `job`, which must not panic.
    pub fn spawn(&self, job: fn()) {
        extern "C" fn work(request: *mut Request) {
            // SAFETY: the request lives until `finished`, and libuv never writes its `data` field.
            (unsafe { (*request).job })();
        }
        extern "C" fn finished(request: *mut Request, _status: c_int) {
            // SAFETY: it came from `Box::into_raw`, and libuv is done with it.
            drop(unsafe { Box::from_raw(request) });
        }
        let mut event_loop = lock(&self.event_loop);
        event_loop.requests += 1;
        let request = Box::into_raw(Box::new(Request { job, private: [0; 63] }));
        // SAFETY: the lock is held. Queueing fails only for a null callback.
        unsafe {
            (self.queue_work)(event_loop.address as *mut c_void, request, work, finished);
            if event_loop.requests.is_multiple_of(REQUESTS_PER_TURN) {
                (self.run_loop)(event_loop.address as *mut c_void, UV_RUN_NOWAIT);
            }
        }
    }
}
