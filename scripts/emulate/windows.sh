#!/usr/bin/env bash
# Builds the addon for Windows with MinGW on Linux, and runs a Windows Node under Wine with the given arguments.
# A release is built with MSVC, so this tries our Windows code but not the binary that ships.
# Send its output to a file: under Wine, Node cannot write to a Linux pipe.
set -euo pipefail
target=x86_64-pc-windows-gnu
source "$(dirname "$0")/toolchain.sh"

need x86_64-w64-mingw32-g++-posix "install Debian's g++-mingw-w64-x86-64-posix"
need wine "install Debian's wine and wine64"
fetch node-windows win-64 --no-deps nodejs=20

# napi-build wants to link to a libnode, but the addon looks Node's functions up as it loads. An empty one will do.
export LIBNODE_PATH=$work/empty-libnode
mkdir -p "$LIBNODE_PATH"
[ -f "$LIBNODE_PATH/libnode.dll" ] || x86_64-w64-mingw32-gcc -shared -x c /dev/null -o "$LIBNODE_PATH/libnode.dll"
# Wine does not emulate the processor, so unoptimized Rust is quick enough. The engine's C would have too large frames.
build --config 'profile.quick.package."*".opt-level=0' --config profile.quick.package.code-node-sandbox.opt-level=0
install "$work/$target/quick/code_node_sandbox.dll" "$root/code-node-sandbox.win32-x64-msvc.node"

# Wine 8 lacks the library that Rust takes its random bytes from, so this one passes the call on.
mkdir -p "$work/dlls"
[ -f "$work/dlls/bcryptprimitives.dll" ] || x86_64-w64-mingw32-gcc -shared -x c - -o "$work/dlls/bcryptprimitives.dll" <<END
unsigned char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *bytes, unsigned long long count) { return SystemFunction036(bytes, count); }
END

export WINEPREFIX=$work/wine WINEDEBUG=-all
# Where MinGW's C++ and thread libraries are.
WINEPATH="$(dirname "$(x86_64-w64-mingw32-g++-posix -print-libgcc-file-name)");/usr/x86_64-w64-mingw32/lib;$work/dlls"
export WINEPATH
[ -d "$WINEPREFIX" ] || wine winecfg -v win10
exec wine "$work/node-windows/node.exe" "$@"
