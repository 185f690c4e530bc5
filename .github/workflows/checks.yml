name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  check:
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.15"]
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # Debian, since Ubuntu's Chromium is a snap. The agent CLIs' network namespace needs the privilege.
      image: python:${{ matrix.python }}-bookworm
      options: --init --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run
