name: gridproof
description: Prove OpenCL C and CUDA kernels free of data races, out-of-bounds accesses and barrier divergence
inputs:
  files:
    description: Kernel and spec files, one path or pattern a line. The default is gridproof.toml.
    default: ""
  args:
    description: Further flags, quoted as in a shell
    default: ""
  working-directory:
    description: Where to run
    default: .
  sarif:
    description: Where to write the SARIF report
    default: gridproof.sarif
  html:
    description: Where to write the HTML report
    default: gridproof.html
outputs:
  exit-code:
    description: 0 proved, 1 defect, 2 bad input, 3 undecided
    value: ${{ steps.verify.outputs.exit-code }}
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action" identify'
    - id: package
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/gridproof-package
        key: gridproof-package-${{ steps.source.outputs.key }}
    - id: install
      shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action" install'
    - if: steps.install.outputs.built == 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/gridproof-package
        key: ${{ steps.package.outputs.cache-primary-key }}
    - uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/gridproof-cache
        key: gridproof-results-${{ github.job }}-${{ strategy.job-index }}-${{ github.sha }}
        restore-keys: gridproof-results-${{ github.job }}-${{ strategy.job-index }}-
    - id: verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_FILES: ${{ inputs.files }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_HTML: ${{ inputs.html }}
      run: '"$GITHUB_ACTION_PATH/integrations/github-action" verify'
