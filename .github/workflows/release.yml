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
          # An older system, so that the library asks for an older C library.
          - { os: ubuntu-22.04, targets: x86_64-unknown-linux-gnu, file: libsurefoot.so }
          # With the C runtime linked in, players need no redistributable.
          - { os: windows-latest, targets: x86_64-pc-windows-msvc, file: surefoot.dll, flags: -Ctarget-feature=+crt-static }
          - { os: macos-latest, targets: x86_64-apple-darwin aarch64-apple-darwin, file: libsurefoot.dylib }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGETS: ${{ matrix.targets }}
      FILE: ${{ matrix.file }}
      RUSTFLAGS: ${{ matrix.flags }}
    steps:
      - uses: actions/checkout@v4
      - name: Build
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          for target in $TARGETS; do
            rustup target add --toolchain stable "$target"
            cargo +stable build --locked --release --package surefoot --target "$target"
          done
      - name: Collect the library
        if: runner.os != 'macOS'
        run: cp "target/$TARGETS/release/$FILE" .
      - name: Join the two macOS libraries
        if: runner.os == 'macOS'
        run: |
          lipo -create -output "$FILE" target/*-apple-darwin/release/"$FILE"
          codesign --force --sign - "$FILE"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.file }}
          path: ${{ matrix.file }}
          if-no-files-found: error

  package:
    needs: library
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: libraries
          merge-multiple: true
      - name: Zip the addon
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          cargo +stable xtask package libraries
      - uses: actions/upload-artifact@v4
        with:
          name: addon
          path: target/dist/*.zip
      # The file's name comes from Cargo.toml, so a tag for another version fails here.
      - name: Draft the release
        if: github.ref_type == 'tag'
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes "target/dist/surefoot-${GITHUB_REF_NAME#v}.zip"
