name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  manifest:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Check that cargo binstall will find this release
        run: |
          package=$(cargo metadata --no-deps --format-version 1 | jq '.packages[] | select(.name == "floppy-cli")')
          version=$(jq --raw-output .version <<<"$package")
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but the version in Cargo.toml is $version."
            exit 1
          fi
          if [ "$(jq --raw-output .repository <<<"$package")" != "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" ]; then
            echo "::error::Set repository in floppy-cli/Cargo.toml to $GITHUB_SERVER_URL/$GITHUB_REPOSITORY."
            exit 1
          fi

  build:
    needs: manifest
    strategy:
      matrix:
        include:
          # An older system, so that the binary runs with an older C library.
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      # The skills are compiled in, and must keep their line ends.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal --target "$TARGET" && rustup default 1.95
      - run: cargo build --release --locked --package floppy-cli --target "$TARGET"
      - name: Pack
        run: |
          name=floppy-$TARGET
          mkdir "$name" archives
          cp README.md LICENSE-APACHE LICENSE-MIT docs/floppy.1 "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            cp "target/$TARGET/release/floppy.exe" "$name"
            7z a "archives/$name.zip" "$name"
          else
            cp "target/$TARGET/release/floppy" "$name"
            tar -czf "archives/$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: archives/*
          if-no-files-found: error

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum floppy-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes floppy-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
