name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # A registry can be reached here, so the Compose test runs on the official images.
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt && rustup default 1.95
      # As root, to install Debian packages and to mount the small disk that one test fills.
      - run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" .ci/run
