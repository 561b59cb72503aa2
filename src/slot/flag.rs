//! A flag that one thread raises and another, inside a slot or not, waits for briefly.

use std::sync::atomic::{AtomicBool, AtomicU8, AtomicU64, Ordering};
use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use super::outside;
use crate::sync::lock;
use crate::system::thread_cpu_time;

/// While the other thread has a core of its own, it is done within this, and sleeping would cost more than spinning.
const SPIN: Duration = Duration::from_micros(150);
/// If it was not, it may be waiting for this very core. So some waits sleep at once before spinning is tried again:
/// this many at first, and twice as many after each further spin in vain.
const WAITS_WITHOUT_SPIN: u8 = 8;

#[derive(Default)]
pub struct Flag {
    is_raised: AtomicBool,
    has_sleeper: AtomicBool,
    waits_until_spin: AtomicU8,
    last_waits_without_spin: AtomicU8,
    spun_nanos: AtomicU64,
    sleep_lock: Mutex<()>,
    raised: Condvar,
}

impl Flag {
    pub fn is_raised(&self) -> bool {
        self.is_raised.load(Ordering::SeqCst)
    }

    pub fn lower(&self) {
        self.is_raised.store(false, Ordering::SeqCst);
    }

    pub fn raise(&self) {
        self.is_raised.store(true, Ordering::SeqCst);
        if self.has_sleeper.load(Ordering::SeqCst) {
            outside(|| {
                // The sleeper holds the lock from its last look at the flag until it is asleep.
                drop(lock(&self.sleep_lock));
                self.raised.notify_one();
            });
        }
    }

    /// Tells whether the flag was raised in time. It never yields the core, which on a busy machine would give it away
    /// for milliseconds.
    pub fn wait(&self, patience: Duration) -> bool {
        outside(|| self.is_raised() || self.spin() || self.sleep(patience))
    }

    /// Waits for a thread that may need this very core, and lowers the flag again.
    pub fn linger(&self, patience: Duration) {
        outside(|| {
            let (start, cpu_before) = (Instant::now(), thread_cpu_time());
            while !self.is_raised() && start.elapsed() < patience {
                std::thread::yield_now();
            }
            self.lower();
            self.spun_nanos
                .fetch_add(thread_cpu_time().saturating_sub(cpu_before).as_nanos() as u64, Ordering::Relaxed);
        });
    }

    fn spin(&self) -> bool {
        let count_down = |waits: u8| waits.checked_sub(1);
        if self.waits_until_spin.fetch_update(Ordering::Relaxed, Ordering::Relaxed, count_down).is_ok() {
            return false;
        }
        let start = Instant::now();
        let mut spun = Duration::ZERO;
        while !self.is_raised() && spun < SPIN {
            std::hint::spin_loop();
            spun = start.elapsed().min(SPIN);
        }
        self.spun_nanos.fetch_add(spun.as_nanos() as u64, Ordering::Relaxed);
        let doubled = self.last_waits_without_spin.load(Ordering::Relaxed).saturating_mul(2);
        let waits = if spun < SPIN { 0 } else { doubled.max(WAITS_WITHOUT_SPIN) };
        self.waits_until_spin.store(waits, Ordering::Relaxed);
        self.last_waits_without_spin.store(waits, Ordering::Relaxed);
        spun < SPIN
    }

    /// How long waits have spun since this was last asked.
    pub fn take_spin_time(&self) -> Duration {
        Duration::from_nanos(self.spun_nanos.swap(0, Ordering::Relaxed))
    }

    fn sleep(&self, patience: Duration) -> bool {
        let guard = lock(&self.sleep_lock);
        self.has_sleeper.store(true, Ordering::SeqCst);
        drop(self.raised.wait_timeout_while(guard, patience, |()| !self.is_raised()));
        self.has_sleeper.store(false, Ordering::SeqCst);
        self.is_raised()
    }
}
