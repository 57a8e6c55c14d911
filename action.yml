name: stickfight-build
description: Build a Rust game as one HTML file, gate it, and compare its size with the default branch's

inputs:
  args:
    description: Flags for stickfight-build. Quotes group words. Nothing is expanded, and a backslash stays.
    default: ""
  working-directory:
    description: The folder to run it in
    default: .
  max-growth:
    description: How much a pull request may add to the page, such as 1KB
    default: ""
  name:
    description: Keeps the baselines of several games apart
    default: page

outputs:
  report:
    description: The path of the JSON report
    value: ${{ steps.names.outputs.results }}/report.json
  summary:
    description: The path of the Markdown summary
    value: ${{ steps.names.outputs.results }}/summary.md

runs:
  using: composite
  steps:
    - id: names
      shell: bash
      env:
        NAME: ${{ inputs.name }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/names"

    # Saved at once, so that a gate which fails does not cost the next run a compile.
    - id: tool
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.names.outputs.home }}
        key: ${{ steps.names.outputs.tool-key }}
    - id: install
      shell: bash
      env:
        TOOL_HOME: ${{ steps.names.outputs.home }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/install"
    - if: steps.install.outputs.is-new == 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.names.outputs.home }}
        key: ${{ steps.names.outputs.tool-key }}

    - uses: actions/cache/restore@v6
      with:
        path: ${{ steps.names.outputs.results }}/report.json
        key: ${{ steps.names.outputs.report-key }}${{ github.event.pull_request.base.sha || github.event.before }}
        restore-keys: ${{ steps.names.outputs.report-key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        MAX_GROWTH: ${{ inputs.max-growth }}
        RESULTS: ${{ steps.names.outputs.results }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action/build"
    - if: github.event_name == 'push' && github.ref_name == github.event.repository.default_branch
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.names.outputs.results }}/report.json
        key: ${{ steps.names.outputs.report-key }}${{ github.sha }}
