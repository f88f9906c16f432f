name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  library:
    strategy:
      matrix:
        include:
          - { target: linux, os: ubuntu-latest, triples: x86_64-unknown-linux-gnu }
          - { target: linux-arm64, os: ubuntu-latest, triples: aarch64-unknown-linux-gnu }
          - { target: windows, os: windows-latest, triples: x86_64-pc-windows-msvc }
          - { target: macos, os: macos-latest, triples: "x86_64-apple-darwin,aarch64-apple-darwin" }
          - { target: web, os: ubuntu-latest, triples: wasm32-unknown-emscripten }
          - { target: web-threads, os: ubuntu-latest, triples: wasm32-unknown-emscripten }
          - { target: android, os: ubuntu-latest, triples: aarch64-linux-android }
          - { target: ios, os: macos-latest, triples: aarch64-apple-ios }
    runs-on: ${{ matrix.os }}
    env:
      # The web's flags are unstable ones, so the version is fixed.
      RUSTUP_TOOLCHAIN: 1.95.0
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install ${{ env.RUSTUP_TOOLCHAIN }} --profile minimal --component rust-src --target ${{ matrix.triples }} --no-self-update
      - name: Get Zig, which links against an old C library
        if: startsWith(matrix.target, 'linux')
        run: |
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild ziglang==0.14.1
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - name: Get Emscripten
        if: startsWith(matrix.target, 'web')
        run: |
          git clone --depth 1 https://github.com/emscripten-core/emsdk "$RUNNER_TEMP/emsdk"
          "$RUNNER_TEMP/emsdk/emsdk" install 4.0.9
          "$RUNNER_TEMP/emsdk/emsdk" activate 4.0.9
          echo "$RUNNER_TEMP/emsdk/upstream/emscripten" >> "$GITHUB_PATH"
      - run: cargo xtask build ${{ matrix.target }}
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.target }}
          path: addons/surefoot/bin/*surefoot*
          if-no-files-found: error

  package:
    needs: library
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v7
        with:
          path: libraries
          merge-multiple: true
      - name: Zip the addon
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable xtask package libraries
      - uses: actions/upload-artifact@v6
        with:
          name: addon
          path: target/dist/*.zip
      # The file's name comes from Cargo.toml, so a tag for another version fails here.
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes "target/dist/surefoot-${GITHUB_REF_NAME#v}.zip"
