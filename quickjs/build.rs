//! Patches a copy of the engine's source, compiles it, and hands its private layout to Rust.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// In position-independent code GCC will not inline a function that another library could replace, and it merges the
/// interpreter's jumps into one that the processor cannot predict. It would also join a value's halves in a vector, which
/// makes a load wait for the two stores before it.
const GCC_FLAGS: [&str; 8] = [
    "-fno-semantic-interposition",
    "-fno-tree-slp-vectorize",
    "--param=max-goto-duplication-insns=16",
    "-fno-crossjumping",
    "-fno-gcse",
    "--param=max-inline-insns-single=400",
    "--param=large-function-growth=400",
    "--param=inline-unit-growth=100",
];

fn main() {
    for input in ["c", "patches", "../scripts/engine/prepare.mjs", "../scripts/engine/series.mjs"] {
        println!("cargo:rerun-if-changed={input}");
    }
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let target = env::var("TARGET").expect("cargo sets TARGET");
    let prepared = Command::new("node").arg("../scripts/engine/prepare.mjs").arg(&out_dir).arg(target).status();
    assert!(prepared.expect("patching the engine needs Node.js").success(), "the engine could not be patched");

    compile(&out_dir);
    let library = fs::read(out_dir.join("libquickjs.a")).expect("cc has made the library");
    fs::write(out_dir.join("layout.rs"), layout_constants(&library)).expect("OUT_DIR is writable");
}

fn compile(out_dir: &Path) {
    let source = out_dir.join("source");
    let mut build = cc::Build::new();
    build.include(&source).define("_GNU_SOURCE", None).warnings(false);
    build.file("c/unit.c").files(["libregexp.c", "libunicode.c", "dtoa.c"].map(|name| source.join(name)));
    if env::var_os("CARGO_FEATURE_ASSERTIONS").is_none() {
        build.define("NDEBUG", None);
    }
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        build.define("WIN32_LEAN_AND_MEAN", None).std("c11");
    }
    let compiler = build.get_compiler();
    if compiler.is_like_msvc() {
        build.flag("/experimental:c11atomics");
    } else {
        // A fused multiply-add rounds once where JavaScript rounds twice.
        build.flag("-ffp-contract=off").flag("-Werror=implicit-function-declaration");
    }
    if compiler.is_like_gnu() {
        build.flags(GCC_FLAGS);
        guide_by_profile(&mut build, out_dir);
        if env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "x86_64") {
            // GCC would copy a few arguments with `rep movs`, which takes longer to start than a call of `memcpy`.
            build.flag("-mstringop-strategy=libcall");
        }
    }
    build.compile("quickjs");
}

/// The two stages of scripts/build-addon.mjs: the engine counts its branches, or is optimized by the counts in a folder.
fn guide_by_profile(build: &mut cc::Build, out_dir: &Path) {
    // Counters of values use a thread's state, which code in a slot must not. Functions are known by their number, since
    // the paths of their files differ between the stages.
    const BOTH_STAGES: [&str; 2] = ["-fno-profile-values", "--param=profile-func-internal-id=1"];
    const SECOND_STAGE: [&str; 6] = [
        "-fprofile-use",
        "-fno-vpt",
        // A guest's hot path may be one that the training took seldom, or never.
        "--param=hot-bb-count-fraction=300000",
        "-fprofile-partial-training",
        // Threads race for the counters, so they do not add up.
        "-fprofile-correction",
        "-Wno-coverage-mismatch",
    ];

    println!("cargo:rerun-if-env-changed=ENGINE_COUNTERS");
    println!("cargo:rerun-if-env-changed=ENGINE_PROFILE");
    if env::var_os("ENGINE_COUNTERS").is_some() {
        build.flag("-fprofile-generate").flags(BOTH_STAGES);
        println!("cargo:rustc-link-lib=gcov");
    } else if let Some(profile) = env::var_os("ENGINE_PROFILE") {
        build.flags(SECOND_STAGE).flags(BOTH_STAGES);
        // GCC looks for the counts beside the object that it makes.
        let files = fs::read_dir(profile).expect("the training has made the folder").flatten();
        for file in files.filter(|file| file.path().extension().is_some_and(|extension| extension == "gcda")) {
            fs::copy(file.path(), out_dir.join(file.file_name())).expect("OUT_DIR is writable");
        }
    }
}

/// Reads the records that `c/layout.h` has the C compiler store in the library. Nothing is run, so this works when
/// cross-compiling too. Every target is little-endian.
fn layout_constants(library: &[u8]) -> String {
    const LABEL_BYTES: usize = 64;
    let records = |marker: &'static str| {
        memchr::memmem::find_iter(library, marker).map(move |start| {
            let (label, rest) = library[start..].split_at(LABEL_BYTES);
            let name = str::from_utf8(&label[marker.len()..]).expect("names are ASCII").trim_end_matches('\0');
            let (number, rest) = rest.split_first_chunk().expect("a number follows the label");
            (name, i64::from_le_bytes(*number), rest)
        })
    };
    let mut constants = String::new();
    for (name, number, _) in records("@size:") {
        writeln!(constants, "pub const {name}: usize = {number};").expect("a String takes any text");
    }
    for (name, number, _) in records("@number:") {
        writeln!(constants, "pub const {name}: i32 = {number};").expect("a String takes any text");
    }
    for (name, size, rest) in records("@bits:") {
        let sample = &rest[..size as usize];
        let offset = sample.iter().position(|&byte| byte != 0).expect("the field is set in the sample") / 4 * 4;
        let mask = u32::from_le_bytes(*sample[offset..].first_chunk().expect("a bit field lies within one word"));
        writeln!(constants, "pub const {name}: Bits = Bits {{ offset: {offset}, mask: {mask:#x} }};")
            .expect("a String takes any text");
    }
    constants
}
