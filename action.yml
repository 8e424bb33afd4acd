name: chunkproof
description: Check that an implementation reads and writes Minecraft Java Edition worlds as the game does
branding:
  icon: check-square
  color: green

inputs:
  candidate:
    description: The command that starts your adapter. Needed unless `merge` is given.
  known:
    description: A file of accepted differences.
  shard:
    description: Run only part I/N of the cases, counted from 1.
  args:
    description: Further arguments for `chunkproof run`, one a line.
  merge:
    description: A folder that holds one folder for each shard. Merges them in place of running.
  out:
    description: The folder for the reports.
    default: reports/latest
  from-source:
    description: Build with cargo even where this version has a released binary.
    default: "false"

outputs:
  verdict:
    description: pass, fail, or partial for a shard with no failure.
    value: ${{ steps.run.outputs.verdict }}
  sha256:
    description: The report's hash.
    value: ${{ steps.run.outputs.sha256 }}

runs:
  using: composite
  steps:
    - name: Install chunkproof
      shell: bash
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        FROM_SOURCE: ${{ inputs.from-source }}
        GH_TOKEN: ${{ github.token }}
      run: bash "$GITHUB_ACTION_PATH/tools/action/install.sh"
    - name: Run chunkproof
      id: run
      shell: bash
      env:
        CANDIDATE: ${{ inputs.candidate }}
        KNOWN: ${{ inputs.known }}
        SHARD: ${{ inputs.shard }}
        ARGS: ${{ inputs.args }}
        MERGE: ${{ inputs.merge }}
        OUT: ${{ inputs.out }}
      run: bash "$GITHUB_ACTION_PATH/tools/action/run.sh"
