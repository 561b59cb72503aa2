//! Randomness. An image would repeat the engine's own sequence in every run, so `Math.random` is ours.

use std::cell::{OnceCell, RefCell};

use fastrand::Rng;

use crate::engine::Js;
use crate::guest::{libraries, per_run};
use crate::run::with_run;
use crate::slot;

#[derive(Default)]
struct Generator(OnceCell<RefCell<Rng>>);

pub fn install() -> Js<()> {
    override_methods!("Math", {
        "random" => |_| Ok(generator().borrow_mut().f64().into()),
    });
    Ok(())
}

fn seed() -> Option<u64> {
    with_run(|run| run.settings().seed).map(f64::to_bits)
}

fn generator() -> &'static RefCell<Rng> {
    let start = || seed().unwrap_or_else(|| u64::from_le_bytes(secure_bytes()));
    per_run::<Generator>().0.get_or_init(|| Rng::with_seed(start()).into())
}

/// From the run's seed if it has one, and otherwise unpredictable.
pub fn replayable_bytes() -> [u8; 16] {
    if seed().is_some() { generator().borrow_mut().u128(..).to_le_bytes() } else { secure_bytes() }
}

pub fn secure_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    fill_securely(&mut bytes);
    bytes
}

pub fn fill_securely(bytes: &mut [u8]) {
    libraries::depends_on_run();
    for chunk in bytes.chunks_mut(64 * 1024) {
        slot::fill_random(chunk).expect("the system has random bytes");
        slot::tick();
    }
}
