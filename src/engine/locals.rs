//! One leaked value of each type, found in a few instructions, since some built-ins ask on every call.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

type Local = &'static dyn Any;

#[derive(Default)]
pub(super) struct Locals {
    /// The value that was last asked for, among the types that share a place.
    recent: [Cell<Option<(TypeId, *const ())>>; 32],
    all: RefCell<FxHashMap<TypeId, Local>>,
}

impl Locals {
    #[inline]
    pub fn get<T: Default + 'static>(&self) -> &'static T {
        let id = TypeId::of::<T>();
        // The compiler works this out, so it costs nothing at run time.
        let place = &self.recent[FxBuildHasher.hash_one(id) as usize % self.recent.len()];
        match place.get() {
            // SAFETY: what stands beside a type's id is a leaked value of that type.
            Some((recent_id, local)) if recent_id == id => unsafe { &*local.cast() },
            _ => {
                let local = self.find_or_make::<T>();
                place.set(Some((id, std::ptr::from_ref(local).cast())));
                local
            }
        }
    }

    #[cold]
    fn find_or_make<T: Default + 'static>(&self) -> &'static T {
        // Making one value may ask for another, so the table is not borrowed meanwhile.
        let known = self.all.borrow().get(&TypeId::of::<T>()).copied();
        let local = known.unwrap_or_else(|| {
            let local: Local = Box::leak(Box::<T>::default());
            self.all.borrow_mut().insert(TypeId::of::<T>(), local);
            local
        });
        local.downcast_ref().expect("a value is kept under its own type")
    }

    pub fn clear(&self) {
        self.recent.iter().for_each(|place| place.set(None));
        self.all.borrow_mut().clear();
    }
}
