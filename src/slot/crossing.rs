//! The ways for data to cross between inside and outside. Each makes the copy itself, on the right side.
//!
//! A closure that runs outside is `Fn + Sync`. So it can read what inside code has, but can neither take it nor change
//! it, and cannot reach the engine's values. What it returns is `Copy`, or is cloned on the way in.

use std::sync::{Mutex, MutexGuard, OnceLock};

use super::control::{Control, step_outside};
use crate::sync::lock;

/// A type whose `clone` shares no allocation with the original, so it holds no `Arc` and no reference into a slot.
pub trait DeepClone: Clone + Send + Sync + 'static {}

impl DeepClone for u32 {}
impl DeepClone for u64 {}
impl DeepClone for usize {}
impl DeepClone for u8 {}
impl DeepClone for String {}
impl<T: DeepClone> DeepClone for Vec<T> {}
impl<T: DeepClone> DeepClone for Option<T> {}
impl<T: DeepClone, E: DeepClone> DeepClone for Result<T, E> {}

/// Runs `action` as ordinary code: it allocates from the system, may take locks, and is not interrupted. So it must be
/// brief, and must not call the engine.
#[inline]
pub fn outside<T: Copy>(action: impl Fn() -> T + Sync) -> T {
    step_outside(action)
}

/// Runs `make` outside, and gives a copy of its result that was made inside.
pub fn copy_in<T: DeepClone>(make: impl Fn() -> T + Sync) -> T {
    let Some(control) = Control::inside() else { return make() };
    // Making the copy can end the run, so meanwhile the slot owns the original.
    let original: *const T = step_outside(|| {
        let original = Box::new(make());
        let parcel = control.parcel.replace(Some(original));
        assert!(parcel.is_none(), "a clone does not cross again");
        // SAFETY: nothing changes the cell until the copy has been made.
        let parcel = unsafe { &*control.parcel.as_ptr() };
        std::ptr::from_ref(parcel.as_ref().and_then(|parcel| parcel.downcast_ref()).expect("it was just put there"))
    });
    // SAFETY: the slot owns the box until the next line.
    let copy = unsafe { &*original }.clone();
    step_outside(|| drop(control.parcel.take()));
    copy
}

/// Fills `bytes` from the system's source of randomness.
pub fn fill_random(bytes: &mut [u8]) -> Result<(), getrandom::Error> {
    step_outside(|| getrandom::fill(bytes))
}

/// A value that outlives runs and is set once. Inside code reads it in place.
pub struct Shared<T>(OnceLock<T>);

impl<T> Default for Shared<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(value.into())
    }
}

impl<T> Shared<T> {
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    /// Gives `value` back if there is one already. For code that is outside already.
    pub fn set(&self, value: T) -> Result<(), T> {
        assert!(Control::inside().is_none(), "no allocation changes sides");
        self.0.set(value)
    }

    /// The value. If there is none yet, `make` makes it outside, under the rules of [`outside`].
    #[inline]
    pub fn get_or_make_outside(&self, make: impl Fn() -> T + Sync) -> &T {
        self.get().unwrap_or_else(|| step_outside(|| self.0.get_or_init(make)))
    }
}

impl<T: DeepClone> Shared<T> {
    /// Keeps a copy of `value`, unless there is a value already. Gives the one that is kept.
    pub fn keep(&self, value: &T) -> &T {
        self.get_or_make_outside(|| value.clone())
    }

    /// The value. If there is none yet, `make` makes it inside, within the run's limits, and a copy is kept.
    pub fn get_or_make(&self, make: impl FnOnce() -> T) -> &T {
        self.get().unwrap_or_else(|| self.keep(&make()))
    }
}

/// A value that outlives runs and changes. Its lock is only ever held outside.
#[derive(Default)]
pub struct Guarded<T>(Mutex<T>);

impl<T: Send> Guarded<T> {
    pub const fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    /// Runs `action` on the value, under the rules of [`outside`].
    #[inline]
    pub fn with<R: Copy>(&self, action: impl Fn(&mut T) -> R + Sync) -> R {
        outside(|| action(&mut lock(&self.0)))
    }

    /// As [`Guarded::with`], for a result that has to be copied in.
    pub fn fetch<R: DeepClone>(&self, action: impl Fn(&mut T) -> R + Sync) -> R {
        copy_in(|| action(&mut lock(&self.0)))
    }

    /// For code that is outside already. Panics in any other.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        assert!(Control::inside().is_none(), "inside code holds no lock");
        lock(&self.0)
    }
}
