# A tag such as v1.2.3 builds and tests every target on its own system, and publishes only if all of them pass.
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
        system:
          # glibc 2.28 is the oldest that Node.js 20 runs on. The URL parser needs a C++20 compiler.
          - libc: gnu
            image: almalinux:8
            setup: >-
              dnf module enable -y nodejs:20 && dnf install -y nodejs npm nodejs-full-i18n gcc-toolset-13-gcc-c++ &&
              . /opt/rh/gcc-toolset-13/enable
          - libc: musl
            image: node:20-alpine
            setup: apk add build-base curl && export RUSTFLAGS=-Ctarget-feature=-crt-static
    steps:
      - uses: actions/checkout@v4
      - name: Build and test
        env:
          IMAGE: ${{ matrix.system.image }}
          SETUP: ${{ matrix.system.setup }}
        run: |
          docker run --rm --init --volume "$PWD:/build" --workdir /build "$IMAGE" sh -ec "
            $SETUP
            curl --proto =https --fail https://sh.rustup.rs | sh -s -- -y --profile minimal --default-toolchain $RUST_VERSION
            . ~/.cargo/env
            npm ci
            npm test"
      - uses: actions/upload-artifact@v4
        with:
          name: linux-${{ matrix.machine.arch }}-${{ matrix.system.libc }}
          path: '*.node'
          if-no-files-found: error

  desktop:
    name: ${{ matrix.platform }}
    runs-on: ${{ matrix.runner }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: win32-x64-msvc, runner: windows-2022 }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Build and test
        shell: bash
        run: |
          rustup default "$RUST_VERSION"
          npm ci
          npm test
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: '*.node'
          if-no-files-found: error

  publish:
    if: github.ref_type == 'tag'
    needs: [linux, desktop]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          path: artifacts
      - name: Assemble the packages
        run: |
          test "$GITHUB_REF_NAME" = "v$(node -p 'require("./package.json").version')"
          rustup default "$RUST_VERSION"
          npm ci --ignore-scripts
          npm run build:host
          npx napi artifacts
          rm -f ./*.node
          for package in . npm/*; do
            npm pkg set --prefix "$package" repository="github:$GITHUB_REPOSITORY"
          done
          for package in npm/*; do
            cp LICENSE THIRD-PARTY-LICENSES.txt "$package"
            npm pkg set --prefix "$package" 'files[]=THIRD-PARTY-LICENSES.txt'
          done
          npm pkg delete scripts.prepare
      # Each package names this workflow as its trusted publisher, so there is no token.
      - name: Publish
        run: |
          npx napi pre-publish --tag-style npm --no-gh-release
          npm publish
