name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, macos-15-intel, windows-latest]
        # A binary needs the C library that it was built with, or a later one. This image has glibc 2.31.
        include:
          - { os: ubuntu-24.04, container: "rust:1.95-bullseye" }
          - { os: ubuntu-24.04-arm, container: "rust:1.95-bullseye" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v7
      - run: scripts/release
        shell: bash
        env:
          RELEASE_TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/stickfight-build-*

  publish:
    if: github.ref_type == 'tag'
    needs: archive
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          sha256sum stickfight-build-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes stickfight-build-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
