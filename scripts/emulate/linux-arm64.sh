#!/usr/bin/env bash
# Builds the addon for Linux arm64 on an x64 machine, and runs it under qemu-user.
#
#   scripts/emulate/linux-arm64.sh                  runs the API's tests
#   scripts/emulate/linux-arm64.sh test ARGS...     passes ARGS to vitest instead, such as `--project thread dates`
#   scripts/emulate/linux-arm64.sh node ARGS...     runs an arm64 Node with ARGS
set -euo pipefail
target=aarch64-unknown-linux-gnu
source "$(dirname "$0")/toolchain.sh"

need aarch64-linux-gnu-g++ "install Debian's g++-aarch64-linux-gnu"
need qemu-aarch64 "install Debian's qemu-user"

# Debian 13's Node 20, unpacked with the libraries that it needs.
system=$work/debian-arm64
if [ ! -L "$system/lib" ]; then
  need mmdebstrap "install Debian's mmdebstrap"
  rm -rf "$system"
  mmdebstrap --quiet --variant=extract --architectures=arm64 --include=nodejs trixie "$system"
  ln -s usr/lib "$system/lib"
fi

export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
# GCC 12 cannot compile Ada at -O1.
build --config profile.quick.package.ada-url.opt-level=0
install "$work/$target/quick/libcode_node_sandbox.so" "$root/code-node-sandbox.linux-arm64-gnu.node"

# Without binfmt_misc the kernel cannot start an arm64 program. So every Node is told that this wrapper is its own
# executable, and the processes that it starts are emulated too.
cat >"$work/node-arm64.sh" <<END
#!/bin/sh
exec "$(command -v qemu-aarch64)" -L "$system" "$system/usr/bin/node" "\$@"
END
chmod +x "$work/node-arm64.sh"
echo "process.execPath = '$work/node-arm64.sh';" >"$work/exec-path.cjs"
export NODE_OPTIONS="--require $work/exec-path.cjs"
# The tests bundle packages, and npm has installed esbuild only for this machine.
export ESBUILD_BINARY_PATH=$root/node_modules/@esbuild/linux-x64/bin/esbuild

if [ "${1:-}" = node ]; then
  exec "$work/node-arm64.sh" "${@:2}"
fi
# vitest itself runs natively, and only its workers are emulated. qemu refuses seccomp, which process isolation needs.
# Node takes seconds to start, so the files share a worker.
[ $# -gt 1 ] || set -- test --project thread __test__/api --no-isolate
cd "$root"
exec node node_modules/vitest/vitest.mjs run --testTimeout 600000 "${@:2}"
