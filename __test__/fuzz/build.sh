#!/usr/bin/env bash
# Builds a copy of the package in target/fuzz/package, for fuzzing: on the checked heap, with counters for libFuzzer in
# our Rust, our JavaScript and the engine's C, and with AddressSanitizer in the C. It needs Linux x64, clang with its
# runtimes, and a Node that has its headers.
set -euo pipefail
cd "$(dirname "$0")/../.."

# Naming the target shares the dependencies' builds with those of `napi build`.
target=x86_64-unknown-linux-gnu
export CC=clang
export CFLAGS='-O1 -g1 -fsanitize=address -fsanitize-coverage=inline-8bit-counters,pc-table'
cargo rustc --locked --profile quick --features checked-heap --target "$target" -- --cfg fuzzing \
  -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-{level=3,inline-8bit-counters,pc-table}

package=target/fuzz/package
rm -rf "$package" && mkdir -p "$package"
cp package.json "$package"
node scripts/build-host.mjs "$package/dist"
cp "target/$target/quick/libcode_node_sandbox.so" "$package/code-node-sandbox.linux-x64-gnu.node"
node __test__/fuzz/instrument.mjs

clang -O1 -shared -fPIC -I "$(dirname "$(node -p process.execPath)")/../include/node" __test__/fuzz/driver.c \
  -Wl,--whole-archive "$(clang -print-file-name=libclang_rt.fuzzer_no_main-x86_64.a)" -Wl,--no-whole-archive -lstdc++ -lm \
  -o target/fuzz/driver.node
