//! Gets the libraries that a program uses ready before its code runs: in the image where that is right, else in the run.
//!
//! Which they are is known only once the source has been parsed, which happens inside a slot. So a new program starts
//! on an image without libraries and, if it turns out to use some, starts again on one that has them.

use crate::engine::{self, Js, Thrown};
use crate::guest::{self, libraries};
use crate::run::{Boot, LoadTime, Run};
use crate::slot::{self, Ending};
use crate::source;

pub fn add_to_image(boot: &Boot) -> Js<()> {
    let run = &boot.run;
    let Some(all) = &run.request.libraries else { return Ok(()) };
    let compiled_count = || all.list.iter().filter(|library| library.bytecode.get().is_some()).count();
    let compiled_before = compiled_count();
    libraries::image_fingerprint().set(boot.fingerprint);
    guest::define_apis(&run.settings().apis)?;
    // Those that a library which is left to the runs requires can still be in the image.
    let wanted = all.with_required(&boot.libraries).into_iter();
    let wanted: Vec<_> = wanted.filter(|&index| !boot.is_too_large[index]).collect();
    // Compiling leaves a heap several times as large, which every run would have to copy.
    let restart_if_compiled = || {
        if compiled_count() != compiled_before {
            slot::end(Ending::Restart);
        }
    };
    for &index in &wanted {
        // A syntax error is met again when the library is loaded.
        drop(libraries::while_loading(run, index, || libraries::bytecode_of(&all.list[index])).map_err(Thrown::catch));
    }
    restart_if_compiled();
    for index in wanted {
        let library = &all.list[index];
        let fingerprint = || all.fingerprint(&[index], run.settings());
        if library.load_time(fingerprint()).is_some() {
            // A run that uses it will meet the same syntax error, and can say where it was used.
            drop(libraries::prepare(library).map_err(Thrown::catch));
        } else if let Err(time) = load_ahead(run, index) {
            library.note_unfit_for_image(fingerprint(), time);
            slot::end(Ending::Restart);
        }
    }
    // Loading may have shown that they require further libraries, which the image's key does not cover.
    restart_if_compiled();
    if all.fingerprint(&boot.libraries, run.settings()) != boot.fingerprint {
        slot::end(Ending::Restart);
    }
    Ok(())
}

/// If the library fails or depends on the run, this tells when runs are to load it instead.
fn load_ahead(run: &Run, index: usize) -> Result<(), LoadTime> {
    if libraries::load(run, index).is_err() || !libraries::is_fit_for_image() {
        return Err(LoadTime::FirstUse);
    }
    if finish_jobs(run, index).is_err() || !libraries::is_fit_for_image() {
        return Err(LoadTime::BeforeCode);
    }
    Ok(())
}

/// Starts the run again on another slot, unless this one's image has just the libraries that it uses.
pub fn insist_on_image(run: &Run) {
    if run.libraries().is_empty() {
        return;
    }
    for program in run.programs() {
        // Most code names no library, and is spared a second parse unless it runs again.
        let may_use_any = || run.libraries().iter().any(|library| library.is_mentioned_in(&program.source));
        if program.outer_names.get().is_none() && (program.bytecode.get().is_some() || may_use_any()) {
            program.outer_names.keep(&source::outer_names(&program.source, program.reading()));
        }
    }
    if run.library_fingerprint() != libraries::image_fingerprint().get() {
        slot::end(Ending::Restart);
    }
}

/// Defines the libraries' globals, of which those that the image could not hold load on first use.
pub fn start(run: &Run) -> Js<()> {
    let Some(all) = run.request.libraries.as_ref().filter(|all| !all.list.is_empty()) else { return Ok(()) };
    libraries::offer_as_globals()?;
    for index in run.used_libraries() {
        let library = &all.list[index];
        let load_time = || library.load_time(all.fingerprint(&[index], run.settings()));
        if !libraries::is_loaded(library) && load_time() != Some(LoadTime::BeforeCode) {
            libraries::define_global_lazily(library, index)?;
            continue;
        }
        // A failure is met again where the code asks for the library, which it may do inside a `try`, or never.
        if let Ok(exports) = libraries::load(run, index).map_err(Thrown::catch) {
            libraries::define_global(library, exports)?;
        }
        finish_jobs(run, index)?;
    }
    libraries::note_guest_start();
    Ok(())
}

fn finish_jobs(run: &Run, index: usize) -> Js<()> {
    libraries::while_loading(run, index, guest::run_jobs)?;
    engine::first_unhandled_rejection().map_or(Ok(()), |reason| Err(libraries::failed(&run.libraries()[index], reason)))
}
