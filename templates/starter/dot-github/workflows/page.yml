name: Page

on: [push, pull_request]

permissions:
  contents: read

jobs:
  page:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-unknown-unknown

      # The tool takes long to compile, so it is kept between runs.
      - uses: actions/cache@v4
        id: tool
        with:
          path: ~/.cargo/bin/stickfight-build
          key: stickfight-build-tool-version-${{ runner.os }}
      - if: steps.tool.outputs.cache-hit != 'true'
        run: cargo install stickfight-build --version tool-version --locked

      - run: cargo test
      - run: stickfight-build --play --summary "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: dist/index.html
