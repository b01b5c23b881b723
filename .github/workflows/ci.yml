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
    steps:
      - uses: actions/checkout@v4
        with:
          # .ci/semver compares with the released commit.
          fetch-depth: 0
      - run: rustup toolchain install 1.95 --profile minimal --component rustfmt,clippy && rustup default 1.95
      - uses: mamba-org/setup-micromamba@v2
      # Ubuntu keeps a user from making the network namespace that the hosts run in.
      - run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash .ci/run
        env:
          FLOPPY_HOSTS_REQUIRED: "1"
