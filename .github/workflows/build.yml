name: Test and bundle

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux bundle needs a glibc as new as its builder's, so the builder is old.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version-file: .python-version
      - run: python packaging/launch.py --test
      - run: python packaging/launch.py --bundle
        if: ${{ !cancelled() }}
      - uses: actions/upload-artifact@v4
        with:
          name: stochsense-${{ matrix.os }}
          path: dist/stochsense-*
          if-no-files-found: error
