use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic ends one run as `internal`. It must not also poison every later one.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
