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
    description: The name under which the HTML report and the results are kept. A second use in one job adds -2
    default: benchdock-${{ github.job }}-${{ strategy.job-index }}
  comment:
    description: Whether to keep a comment on the pull request up to date, if the token may write one
    default: "true"
  token:
    description: The token for that comment. No step that runs the project's code gets it
    default: ${{ github.token }}

outputs:
  results:
    description: The path of the results file
    value: ${{ steps.prepare.outputs.report }}/results.json

# Text from a pull request reaches the scripts only through variables.
runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      env:
        BENCHDOCK_NAME: ${{ inputs.artifact }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/prepare"'

    # benchdock is saved before any of the project's code runs.
    - id: program
      if: ${{ steps.prepare.outputs.prefix != '' }}
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.program-key }}
    - if: ${{ steps.prepare.outputs.prefix != '' }}
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action/install"'
    - if: ${{ steps.prepare.outputs.prefix != '' && steps.program.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.prepare.outputs.prefix }}
        key: ${{ steps.prepare.outputs.program-key }}

    # A saved cache never changes, so each run saves a new one, and restores the latest.
    - uses: actions/cache/restore@v4
      with:
        path: ${{ steps.prepare.outputs.objects }}
        key: ${{ steps.prepare.outputs.objects-key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.prepare.outputs.objects-key }}-
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BENCHDOCK_BASE: ${{ inputs.base }}
        BENCHDOCK_DEFAULT_BASE: ${{ github.event.repository.default_branch }}
        BENCHDOCK_ARGUMENTS: ${{ inputs.arguments }}
        BENCHDOCK_REPORT: ${{ steps.prepare.outputs.report }}
      run: '"$GITHUB_ACTION_PATH/scripts/compare-change"'
    - if: ${{ !cancelled() }}
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.prepare.outputs.objects }}
        key: ${{ steps.prepare.outputs.objects-key }}-${{ github.run_id }}-${{ github.run_attempt }}

    - if: ${{ !cancelled() && inputs.comment == 'true' && github.event.pull_request.number }}
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        BENCHDOCK_PULL_REQUEST: ${{ github.event.pull_request.number }}
        BENCHDOCK_REPORT: ${{ steps.prepare.outputs.report }}
        BENCHDOCK_USE: ${{ steps.prepare.outputs.use }}
      run: '"$GITHUB_ACTION_PATH/scripts/action/comment"'
    - if: ${{ !cancelled() }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.prepare.outputs.report }}
        if-no-files-found: ignore
