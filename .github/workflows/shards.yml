# The Action in use: four shards, merged into one verdict. To copy this, name this repository
# and a release in place of `./`, and give your own candidate.
name: Parity

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - uses: ./
        with:
          candidate: python3 oracle/minimal/python/adapter.py
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: reports/latest

  verdict:
    needs: shard
    # A skipped job would count as a passed check, so this one runs after a failed shard too.
    if: always()
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - uses: ./
        with:
          merge: shards
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: reports/latest
