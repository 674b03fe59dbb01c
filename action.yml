name: Strata
description: Show which facts and rules a pull request makes false
branding: {icon: layers, color: gray-dark}

inputs:
  strict:
    description: Fail the job if the change puts a statement in doubt
    default: "true"
  base:
    description: The revision to compare with. Without one, as on a push, everything in doubt is listed
    default: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
  store:
    description: The store's folder, if it is not the nearest one
    default: ""

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with: {python-version: "3.13", update-environment: false}
    - name: Install Strata
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -m venv --clear "$RUNNER_TEMP/strata"
        PATH="$RUNNER_TEMP/strata/bin:$RUNNER_TEMP/strata/Scripts:$PATH"
        python -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
    - name: Hold the statements against the code
      shell: bash
      env:
        STRICT: ${{ inputs.strict }}
        BASE: ${{ inputs.base }}
        STORE: ${{ inputs.store }}
      run: |
        PATH="$RUNNER_TEMP/strata/bin:$RUNNER_TEMP/strata/Scripts:$PATH"
        if [ -n "$STORE" ]; then export STRATA_STORE="$STORE"; fi
        if [ "$(git rev-parse --is-shallow-repository)" = true ] && ! git fetch --quiet --unshallow --no-tags origin "$(git rev-parse HEAD)"; then
          echo "::warning::History could not be fetched. Give actions/checkout 'fetch-depth: 0'."
        fi
        if [ -n "$BASE" ]; then look=(diff "$BASE..HEAD"); else look=(sweep); fi
        if [ -n "$BASE" ]; then strata "${look[@]}" >> "$GITHUB_STEP_SUMMARY"; fi
        if [ "$STRICT" = true ]; then look+=(--strict); fi
        strata "${look[@]}" --format github
