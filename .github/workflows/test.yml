name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
        include:
          # The other test files rely on Unix: flock, fork, terminals, mode bits or sh.
          - os: windows-latest
            tests: tests/system tests/cli/test_installers.py tests/engine/test_outline.py tests/syntax/test_syntax_check.py tests/report
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1" # the tests read their cases in the default encoding
    steps:
      - run: git config --global core.autocrlf false # the cases are compared byte for byte
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --editable '.[dev]'
      - name: Fetch Neovim
        run: |
          neovain setup
          python -c 'from neovain.nvim.installed import first_usable as f; print("NEOVAIN_NVIM=" + f().program)' | tr -d '\r' >>"$GITHUB_ENV"
      - name: Fetch the language servers
        if: runner.os != 'Windows'
        run: python scripts/tools.py typescript go gopls clangd >>"$GITHUB_PATH"
      - run: python -m pytest -n auto ${{ matrix.tests }}

  rust:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup component add rust-analyzer rust-src
      - run: make test-rust

  lint:
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: make lint check-wheels
