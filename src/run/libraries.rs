//! A sandbox's libraries. Sandboxes that register the same text under the same name share one [`Library`], and so its
//! bytecode and the images that hold it.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use foldhash::quality::RandomState;
use memchr::memmem::Finder;
use oxc::syntax::identifier::is_identifier_part;
use rustc_hash::FxHashMap;

use super::{Boot, Run, Settings};
use crate::engine::Bytecode;
use crate::slot::{self, Guarded, Shared};

pub struct Libraries {
    /// The sandbox's.
    pub id: u64,
    pub list: Vec<Arc<Library>>,
}

pub struct Library {
    /// Is never used again, even once the library is gone.
    pub id: u64,
    pub name: String,
    /// Making one takes longer than searching a short source does.
    name_finder: Finder<'static>,
    pub source: String,
    pub bytecode: Shared<Bytecode>,
    content_hash: u64,
    /// The names that it has been seen to `require` as it loads.
    required: Guarded<BTreeSet<String>>,
    /// The fingerprints under which loading it has failed, or has read something that differs between runs.
    unfit_for_image: Guarded<BTreeMap<Fingerprint, LoadTime>>,
    /// The fingerprints of the images whose boot has run out of memory while it was loading.
    too_large: Guarded<BTreeSet<Fingerprint>>,
}

/// When a run loads a library that its image could not hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LoadTime {
    FirstUse,
    /// Its loading goes on in promise jobs, which cannot run in the middle of the guest's code.
    BeforeCode,
}

/// Stands for some libraries, those that they require, and the grants that they can see: all that loading them depends on.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint(u64);

impl Fingerprint {
    pub const NO_LIBRARIES: Self = Self(0);
}

static NEXT_ID: AtomicU64 = AtomicU64::new(1);
static HASHER: Shared<RandomState> = Shared::new();
/// By their `content_hash`.
static KNOWN: Shared<Guarded<FxHashMap<u64, Weak<Library>>>> = Shared::new();

fn hasher() -> &'static RandomState {
    HASHER.get_or_make_outside(RandomState::default)
}

fn known() -> &'static Guarded<FxHashMap<u64, Weak<Library>>> {
    KNOWN.get_or_make_outside(Guarded::default)
}

impl Library {
    /// Whether its name stands in the text as a word.
    pub fn is_mentioned_in(&self, source: &str) -> bool {
        self.name_finder.find_iter(source.as_bytes()).any(|start| {
            let after = &source[start + self.name.len()..];
            !source[..start].ends_with(is_identifier_part) && !after.starts_with(is_identifier_part)
        })
    }

    fn shared(name: String, source: String) -> Arc<Self> {
        let content_hash = hasher().hash_one((&name, &source));
        let earlier = known().lock().get(&content_hash).and_then(Weak::upgrade);
        if let Some(earlier) = earlier.filter(|earlier| earlier.name == name && earlier.source == source) {
            return earlier;
        }
        let library = Arc::new(Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            name_finder: Finder::new(&name).into_owned(),
            name,
            source,
            bytecode: Shared::new(),
            content_hash,
            required: Guarded::default(),
            unfit_for_image: Guarded::default(),
            too_large: Guarded::default(),
        });
        known().lock().insert(content_hash, Arc::downgrade(&library));
        library
    }

    pub fn note_required(&self, name: &str) {
        self.required.with(|required| required.insert(name.to_owned()));
    }

    pub fn note_unfit_for_image(&self, fingerprint: Fingerprint, time: LoadTime) {
        self.unfit_for_image.with(|unfit| unfit.insert(fingerprint, time));
    }

    /// `None` unless it is known to be unfit for an image.
    pub fn load_time(&self, fingerprint: Fingerprint) -> Option<LoadTime> {
        self.unfit_for_image.with(|unfit| unfit.get(&fingerprint).copied())
    }

    pub fn is_too_large_for(&self, image: Fingerprint) -> bool {
        self.too_large.with(|images| images.contains(&image))
    }
}

impl Run {
    /// Call it outside, when the boot for this run has run out of memory. Tells whether another boot will fare better.
    pub fn note_library_too_large(&self, boot: &Boot) -> bool {
        let loading = self.link.traffic.lock().loading;
        let image = self.library_fingerprint();
        // Another boot may have found the same while this one was running.
        loading.is_some_and(|index| self.libraries()[index].too_large.lock().insert(image) || !boot.is_too_large[index])
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        let mut known = known().lock();
        if known.get(&self.content_hash).is_some_and(|library| library.strong_count() == 0) {
            known.remove(&self.content_hash);
        }
    }
}

impl Libraries {
    /// Takes each one's name and source. Call it outside.
    pub fn new(id: u64, sources: Vec<(String, String)>) -> Self {
        let list = sources.into_iter().map(|(name, source)| Library::shared(name, source)).collect();
        Self { id, list }
    }

    /// The indexes of those whose names are among the sorted `names`.
    pub fn named(&self, names: &[String]) -> Vec<usize> {
        (0..self.list.len()).filter(|&index| names.binary_search(&self.list[index].name).is_ok()).collect()
    }

    /// `roots`, and then the others that loading them is known to need.
    pub fn with_required(&self, roots: &[usize]) -> Vec<usize> {
        slot::copy_in(|| {
            let mut all = roots.to_vec();
            let mut done = 0;
            while let Some(&index) = all.get(done) {
                for name in self.list[index].required.lock().iter() {
                    let found = self.list.iter().position(|library| library.name == *name);
                    all.extend(found.filter(|found| !all.contains(found)));
                }
                done += 1;
            }
            all
        })
    }

    pub fn fingerprint(&self, roots: &[usize], settings: &Settings) -> Fingerprint {
        if roots.is_empty() {
            return Fingerprint::NO_LIBRARIES;
        }
        let mut hash = hasher().build_hasher();
        (roots.len(), &settings.modules, &settings.apis).hash(&mut hash);
        self.with_required(roots).into_iter().for_each(|index| hash.write_u64(self.list[index].id));
        Fingerprint(hash.finish().max(1))
    }
}
