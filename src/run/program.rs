//! Source that has been seen before, with what was made of it. A workflow runs the same code again and again.

use std::hash::BuildHasher;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};

use lru::LruCache;

use super::Request;
use crate::engine::Bytecode;
use crate::limits::{KIB, PROGRAM_CACHE_BYTES};
use crate::source::{Form, Language, PositionMap, Sites};
use crate::sync::lock;
use crate::text::{Str, Text, either_width};

pub struct Program {
    code: Text,
    language: Language,
    form: Form,
    pub source: String,
    /// The guest modules that the source seems to use, as a bit set.
    pub modules: OnceLock<u32>,
    pub positions: OnceLock<PositionMap>,
    pub bytecode: OnceLock<Bytecode>,
    /// Made when an error first needs them.
    pub sites: OnceLock<Sites>,
}

struct Cache {
    programs: LruCache<u64, Arc<Program>>,
    bytes: usize,
}

static HASHER: LazyLock<foldhash::fast::RandomState> = LazyLock::new(Default::default);
static CACHE: LazyLock<Mutex<Cache>> =
    LazyLock::new(|| Mutex::new(Cache { programs: LruCache::unbounded(), bytes: 0 }));

impl Program {
    pub fn of(request: &Request) -> Arc<Self> {
        let (code, language, form) = (request.code.as_str(), request.settings.language, request.settings.form);
        let hash = either_width!(Str, code, units => HASHER.hash_one((units, language, form)));
        let known = lock(&CACHE).programs.get(&hash).cloned();
        let is_same = |known: &Arc<Self>| {
            (known.language, known.form) == (language, form) && known.code.as_str().compare(code).is_eq()
        };
        known.filter(is_same).unwrap_or_else(|| {
            let program = Arc::new(Self {
                code: code.into(),
                language,
                form,
                source: code.to_string(),
                modules: OnceLock::new(),
                positions: OnceLock::new(),
                bytecode: OnceLock::new(),
                sites: OnceLock::new(),
            });
            lock(&CACHE).insert(hash, program.clone());
            program
        })
    }

    /// Known before anything is compiled: two copies of the source, and a generous guess at what is made of it.
    fn weight(&self) -> usize {
        self.source.len() * 12 + 4 * KIB
    }
}

impl Cache {
    fn insert(&mut self, hash: u64, program: Arc<Program>) {
        self.bytes += program.weight();
        self.bytes -= self.programs.put(hash, program).map_or(0, |replaced| replaced.weight());
        while self.bytes > PROGRAM_CACHE_BYTES
            && let Some((_, oldest)) = self.programs.pop_lru()
        {
            self.bytes -= oldest.weight();
        }
    }
}
