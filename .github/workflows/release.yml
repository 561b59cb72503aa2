# A tag such as v1.2.3 builds and tests every target on its own system, and publishes only if all of them pass.
# Started by hand, it does all but publish. CONTRIBUTING.md has the steps of a release.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

env:
  RUST_VERSION: '1.95'

jobs:
  linux:
    name: linux-${{ matrix.machine.arch }}-${{ matrix.system.libc }}
    runs-on: ${{ matrix.machine.runner }}
    strategy:
      fail-fast: false
      matrix:
        machine:
          - { arch: x64, runner: ubuntu-24.04 }
          - { arch: arm64, runner: ubuntu-24.04-arm }
        # A binary needs the C and C++ libraries of the system that it was built on, so each image is an old one, by
        # version. `oldest` is the oldest system that must run it, with the oldest Node.js.
        system:
          # glibc 2.28 is the oldest that Node.js 20 runs on. The URL parser needs a C++20 compiler.
          - libc: gnu
            image: almalinux:8
            oldest: node:20.4.0-buster-slim
            setup: >-
              dnf module enable -y nodejs:20;
              dnf install -y nodejs npm nodejs-full-i18n gcc-toolset-13-gcc-c++;
              . /opt/rh/gcc-toolset-13/enable
          # The build's tools need Node.js 20.19, and this is the oldest Alpine that has an image of it.
          - libc: musl
            image: node:20.19-alpine3.20
            oldest: node:20.4-alpine3.18
            setup: apk add build-base curl; export RUSTFLAGS=-Ctarget-feature=-crt-static
    steps:
      - uses: actions/checkout@v4
      - name: Build and test
        env:
          IMAGE: ${{ matrix.system.image }}
          SETUP: ${{ matrix.system.setup }}
        run: |
          docker run --rm --init --volume "$PWD:/build" --workdir /build "$IMAGE" sh -ec "
            $SETUP
            curl --proto =https --fail https://sh.rustup.rs | sh -s -- -y --profile minimal --default-toolchain $RUST_VERSION --component llvm-tools
            . ~/.cargo/env
            export LLVM_PROFDATA=\$(dirname \$(rustc --print target-libdir))/bin/llvm-profdata
            npm ci
            npm test"
      - name: Run on the oldest system
        env:
          IMAGE: ${{ matrix.system.oldest }}
        run: docker run --rm --init --volume "$PWD:/build" --workdir /build "$IMAGE" node __test__/install/commonjs.cjs
      - uses: actions/upload-artifact@v4
        with:
          name: binary-linux-${{ matrix.machine.arch }}-${{ matrix.system.libc }}
          path: '*.node'
          if-no-files-found: error

  desktop:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        # A binary must need no more than Node.js 20 does: no newer macOS, and no Visual C++ runtime on Windows.
        include:
          - { platform: darwin-arm64, runner: macos-15, oldest-macos: '11.0' }
          - { platform: darwin-x64, runner: macos-15-intel, oldest-macos: '10.15' }
          - { platform: win32-x64-msvc, runner: windows-2022, rustflags: -Ctarget-feature=+crt-static }
    env:
      MACOSX_DEPLOYMENT_TARGET: ${{ matrix.oldest-macos }}
      RUSTFLAGS: ${{ matrix.rustflags }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      # The tests ask of each platform what its column of docs/guarantees.md promises.
      - name: Build and test
        run: |
          rustup default "$RUST_VERSION"
          npm ci
          npm test
      - uses: actions/setup-node@v4
        with:
          node-version: '20.4'
      - name: Run on the oldest Node.js
        run: node __test__/install/commonjs.cjs
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.platform }}
          path: '*.node'
          if-no-files-found: error

  pack:
    needs: [linux, desktop]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          pattern: binary-*
          path: target/binaries
          merge-multiple: true
      - name: Pack the main package, and one for each platform
        run: |
          rustup default "$RUST_VERSION"
          npm ci --ignore-scripts
          npm run build:host
          node scripts/pack-release.mjs target/binaries target/packages "$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: target/packages
          if-no-files-found: error

  # npm trusts this workflow for each package, so there is no token. It can do that only for a package that exists.
  publish:
    if: github.event_name == 'push' && github.ref_type == 'tag'
    needs: pack
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      # Trusted publishing needs npm 11.5.1 or later.
      - uses: actions/setup-node@v4
        with:
          node-version: 24
          check-latest: true
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: target/packages
      - run: test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
      - run: node scripts/publish-release.mjs target/packages
