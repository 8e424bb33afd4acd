# Builds the binaries that the Action downloads, and attaches them to a draft release of the tag.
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
  build:
    strategy:
      matrix:
        # The older Ubuntu, so that the binaries need only glibc 2.35.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo +stable install --locked --path . --root package
      - name: Check the binary against its recordings
        run: package/bin/chunkproof run
      - name: Pack
        run: |
          archive=chunkproof-$RUNNER_OS-$RUNNER_ARCH.tar.gz
          cp LICENSE-* package/bin
          tar -czf "$archive" -C package/bin .
          openssl dgst -sha256 -r "$archive" >"$archive.sha256"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: chunkproof-*.tar.gz*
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
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --draft --generate-notes chunkproof-*
        env:
          GH_TOKEN: ${{ github.token }}
