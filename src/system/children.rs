//! Ends a child process that its event loop will never wait for.

#[cfg(unix)]
pub fn end_child(pid: u32) {
    let pid = pid as libc::pid_t;
    // SAFETY: no pointer is passed. The first wait gives 0 only for a child of ours that is still running, so the
    // signal cannot reach another process that has been given the same id.
    unsafe {
        if libc::waitpid(pid, std::ptr::null_mut(), libc::WNOHANG) == 0 {
            libc::kill(pid, libc::SIGKILL);
            while libc::waitpid(pid, std::ptr::null_mut(), 0) < 0 && errno::errno().0 == libc::EINTR {}
        }
    }
}

/// The child ends when its channel closes, and Windows leaves nothing behind.
#[cfg(windows)]
pub fn end_child(_pid: u32) {}
