use std::process::Command;

fn main() {
    napi_build::setup();
    // napi's macros describe the exports there, for scripts/build-addon-types.mjs.
    let type_folder = "target/addon-types";
    std::fs::create_dir_all(type_folder).expect("the package's folder is writable");
    println!("cargo:rustc-env=NAPI_TYPE_DEF_TMP_FOLDER={type_folder}");

    for input in ["src/guest", "scripts/bundle-guest.mjs", "package-lock.json"] {
        println!("cargo:rerun-if-changed={input}");
    }
    let out_dir = std::env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let bundled = Command::new("node").arg("scripts/bundle-guest.mjs").arg(out_dir).status();
    assert!(bundled.is_ok_and(|status| status.success()), "bundling the guest's scripts needs Node.js and `npm ci`");
}
