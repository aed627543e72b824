name: benchdock
description: Compares a change with its merge base, and fails if it is slower or wrong
branding: {icon: activity, color: blue}

inputs:
  base:
    description: The branch or commit to compare with. By default, the pull request's base, or the commit before a push
    default: ${{ github.event.pull_request.base.ref || github.event.merge_group.base_sha || github.event.before }}
  arguments:
    description: More arguments for `benchdock compare`, such as --threshold 2%
    default: ""
  working-directory:
    description: The project's folder
    default: .
  artifact:
    description: The name under which the HTML report and the results are kept
    default: benchdock-${{ github.job }}-${{ strategy.job-index }}

outputs:
  results:
    description: The path of the results file
    value: ${{ runner.temp }}/benchdock-report/results.json

# Text from a pull request reaches the script only through variables.
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BENCHDOCK_BASE: ${{ inputs.base }}
        BENCHDOCK_DEFAULT_BASE: ${{ github.event.repository.default_branch }}
        BENCHDOCK_ARGUMENTS: ${{ inputs.arguments }}
        BENCHDOCK_REPORT: ${{ runner.temp }}/benchdock-report
      run: '"$GITHUB_ACTION_PATH/scripts/compare-change"'
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/benchdock-report
        if-no-files-found: ignore
