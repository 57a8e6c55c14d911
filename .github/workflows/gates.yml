name: Gates

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

# The games' budgets are of this compiler, and so are the lints.
env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install --profile default "$RUSTUP_TOOLCHAIN"
      # The scripts fetch Trunk and the linters with it.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Run the tests and the linters
        run: .ci/run

  games:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - run: rustup toolchain install --profile minimal "$RUSTUP_TOOLCHAIN"
        shell: bash
      - uses: ./
        with:
          name: stickfight
          args: -p stickfight --locked --play --zip --out dist/stickfight.html --screenshot dist/stickfight.png
          max-growth: 1KB
      - uses: ./
        if: ${{ !cancelled() }}
        with:
          name: feltling
          args: -p feltling --locked --play --zip --out dist/feltling.html --screenshot dist/feltling.png
          max-growth: 1KB
      - name: Use the tool outside its checkout
        shell: bash
        run: scripts/try-tool "$(command -v stickfight-build)"

      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: games-${{ matrix.os }}
          path: dist
