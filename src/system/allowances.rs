//! What the system allows this process. It is read once, before an isolated child gives up its files.

use std::sync::LazyLock;

pub struct Allowances {
    /// The address space that was still free.
    pub address_bytes: usize,
    /// The most writable memory that the process may map, whether or not it uses it.
    pub data_bytes: usize,
    /// Writable pages count against some limit even while they are untouched, so we keep no more than we need.
    #[cfg_attr(windows, allow(dead_code))]
    pub is_commit_counted: bool,
}

pub fn allowances() -> &'static Allowances {
    static ALLOWANCES: LazyLock<Allowances> = LazyLock::new(read);
    &ALLOWANCES
}

#[cfg(target_os = "linux")]
fn read() -> Allowances {
    let limit_of = |resource| {
        let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
        // SAFETY: the pointer is to a local.
        unsafe { libc::getrlimit(resource, &mut limit) };
        limit.rlim_cur as usize
    };
    let first_number_in = |path| std::fs::read_to_string(path).ok()?.split_whitespace().next()?.parse::<usize>().ok();
    // SAFETY: both calls only read facts about the process.
    let (page_bytes, near_top) = unsafe { (libc::sysconf(libc::_SC_PAGESIZE), libc::getauxval(libc::AT_RANDOM)) };
    // The kernel keeps those random bytes on the first stack, which it puts at the top of the address space.
    let all_addresses = (near_top as usize).next_power_of_two();
    let mapped = first_number_in("/proc/self/statm").unwrap_or(0) * page_bytes as usize;
    let data_bytes = limit_of(libc::RLIMIT_DATA);
    let is_overcommit_strict = first_number_in("/proc/sys/vm/overcommit_memory") == Some(2);
    Allowances {
        address_bytes: all_addresses.min(limit_of(libc::RLIMIT_AS)).saturating_sub(mapped),
        data_bytes,
        is_commit_counted: data_bytes != usize::MAX || is_overcommit_strict,
    }
}

/// macOS enforces neither limit. Windows counts what is committed, but grows stacks by itself.
#[cfg(not(target_os = "linux"))]
fn read() -> Allowances {
    Allowances { address_bytes: 1 << 46, data_bytes: usize::MAX, is_commit_counted: false }
}
