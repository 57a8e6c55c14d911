name: Gates

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  games:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    env:
      GAMES: stickfight feltling
      # Only a pull request is held to this, so that growth which was accepted becomes the next baseline.
      MAX_GROWTH: 1KB
    steps:
      - uses: actions/checkout@v4
      - name: Add the wasm target
        id: rust
        run: |
          rustup target add wasm32-unknown-unknown
          echo "version=$(rustc --version | cut -d ' ' -f 2)" >> "$GITHUB_OUTPUT"

      # Binaryen is most of the tool's first build.
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cargo/registry
            target
          key: build-${{ runner.os }}-${{ steps.rust.outputs.version }}-${{ hashFiles('Cargo.lock') }}
          restore-keys: build-${{ runner.os }}-${{ steps.rust.outputs.version }}-
      - name: Build the tool
        run: |
          cargo build --locked
          echo "$PWD/target/debug" >> "$GITHUB_PATH"

      - name: Fetch the last reports from main
        uses: actions/cache/restore@v4
        with:
          path: reports
          key: reports-${{ github.event.pull_request.base.sha || github.event.before }}
          restore-keys: reports-

      - name: Build and gate the games
        run: |
          if [ -d reports ]; then mv reports baseline; fi
          status=0
          for game in $GAMES; do
            flags=(--report "reports/$game.json" --summary "dist/$game.md" --screenshot "dist/$game.png")
            if [ -f "baseline/$game.json" ]; then
              flags+=(--baseline "baseline/$game.json")
              if [ "$GITHUB_EVENT_NAME" = pull_request ]; then flags+=(--max-growth "$MAX_GROWTH"); fi
            fi
            stickfight-build -p "$game" --locked --play --zip --out "dist/$game.html" "${flags[@]}" || status=$?
            cat "dist/$game.md" >> "$GITHUB_STEP_SUMMARY"
          done
          exit "$status"

      - name: Keep the reports as the next baseline
        if: github.event_name == 'push'
        uses: actions/cache/save@v4
        with:
          path: reports
          key: reports-${{ github.sha }}

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: games
          path: |
            dist
            reports
