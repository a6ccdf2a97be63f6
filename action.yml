name: symhive review
description: Says what a change breaks, what is risky, and which tests to run. It fails only on proven breakage.

inputs:
  base:
    description: The ref that the change starts from. By default, the pull request's target.
    default: ""
  format:
    description: markdown, which also becomes the job's summary; or text, json or sarif.
    default: markdown
  url:
    description: A team's symhive server, which also finds the callers that break in other repositories.
    default: ""
  key:
    description: A read key for that server. Without one, as in a pull request from a fork, the server is not used.
    default: ""

outputs:
  report:
    description: The path of the file that holds the review.
    value: ${{ steps.review.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false
    - id: review
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        BASE: ${{ inputs.base }}
        FORMAT: ${{ inputs.format }}
        SYMHIVE_URL: ${{ inputs.key && inputs.url }}
        SYMHIVE_KEY: ${{ inputs.key }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/symhive.XXXXXX")
        "$PYTHON" -I -m venv "$folder/venv"
        "$folder/venv/bin/pip" install --quiet --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"
        report=$folder/review.$FORMAT status=0
        "$folder/venv/bin/symhive" review --base "$BASE" --format "$FORMAT" >"$report" || status=$?
        if [ -s "$report" ]; then echo "report=$report" >>"$GITHUB_OUTPUT"; fi
        if [ "$FORMAT" = markdown ]; then cat "$report" >>"$GITHUB_STEP_SUMMARY"; fi
        # The report quotes the change, which must not be read as commands to the runner.
        pause=$("$PYTHON" -I -c "import secrets; print(secrets.token_hex())")
        echo "::stop-commands::$pause"
        cat "$report"
        echo "::$pause::"
        exit "$status"
