name: sayswho
description: Check the quotes, file:line references and names in documents and comments, and annotate and list those that do not hold.
branding:
  icon: check-circle
  color: blue

inputs:
  since:
    description: >-
      Report only what was added, edited or broken after this revision. "auto" is the base of
      the pull request or merge group, and on other events none. Empty checks everything.
    default: auto
  fail-on:
    description: The least level that fails, "error" or "warning". Empty leaves it to sayswho.toml.
    default: ''
  strict:
    description: Fail if any quote is unverified, "true" or "false".
    default: 'false'
  working-directory:
    description: The folder to run in, from the top of the workspace.
    default: .

runs:
  using: composite
  steps:
    - id: plan
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/release/action.sh" plan
      env:
        ACTION_REF: ${{ github.action_ref }}

    - id: cache
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.bin }}
        key: ${{ steps.plan.outputs.key }}

    # Only where there is no Go, since this changes the Go of the job's later steps.
    - if: steps.cache.outputs.cache-hit != 'true' && steps.plan.outputs.has-go != 'true'
      uses: actions/setup-go@v6
      with:
        go-version: stable
        cache: false

    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/release/action.sh" build
      env:
        BIN: ${{ steps.plan.outputs.bin }}
        ACTION_VERSION: ${{ steps.plan.outputs.version }}

    # Saved now, since a job that fails its check saves nothing at its end.
    - if: steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.bin }}
        key: ${{ steps.plan.outputs.key }}

    # What history said at an earlier commit holds at this one too.
    - id: history
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.plan.outputs.history }}
        key: ${{ steps.plan.outputs.history-key }}-${{ github.sha }}
        restore-keys: ${{ steps.plan.outputs.history-key }}-

    - id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/release/action.sh" check
      env:
        BIN: ${{ steps.plan.outputs.bin }}
        SAYSWHO_CACHE_DIR: ${{ steps.plan.outputs.history }}
        INPUT_SINCE: ${{ inputs.since }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        CHANGE_BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        CHANGE_HEAD: ${{ github.event.pull_request.head.sha || github.event.merge_group.head_sha }}

    - if: always() && steps.check.outputs.ran == 'true' && steps.history.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.plan.outputs.history }}
        key: ${{ steps.plan.outputs.history-key }}-${{ github.sha }}
