name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          # It installs the command from this clone, which must not be shallow.
          fetch-depth: 0
      - run: rustup toolchain install stable --profile default && rustup default stable
      - run: .ci/run
