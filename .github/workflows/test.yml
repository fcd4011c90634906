# This workflow has never run.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  whole-suite:
    runs-on: ubuntu-latest
    container: python:3.13-bookworm # .ci/run installs Debian's packages, as root
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # some tests run the last release
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: bash .ci/run

  # What a volunteer needs: the install, the engine's known answers, and a first credit.
  volunteer:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.15"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install . hypothesis pytest pytest-asyncio
      - run: python -m pytest tests/shared/game tests/shared/engine/test_agreement.py
      - run: beggar solo --headless --run-on-battery --units 1
