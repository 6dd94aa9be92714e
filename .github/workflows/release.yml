name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # Each processor builds on a machine of its own kind, since an emulated build would take hours.
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, architecture: amd64 }
          - { runner: ubuntu-24.04-arm, architecture: arm64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the archive
        run: scripts/release
      - name: Check that the tag is the version
        run: test "$(target/release/warren --version)" = "warren ${GITHUB_REF_NAME#v}"
      - name: Build the image, for `docker load`
        env:
          ARCHITECTURE: ${{ matrix.architecture }}
        run: |
          version=${GITHUB_REF_NAME#v}
          docker build --tag "warren:$version" .
          docker run --rm "warren:$version" warren three play 56
          docker save "warren:$version" | gzip >"target/dist/warren-image-$version-$ARCHITECTURE.tar.gz"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.architecture }}
          path: target/dist/*.tar.gz
          if-no-files-found: error

  # A draft, so that a person looks before anyone can download it.
  draft:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --notes 'See CHANGELOG.md.' ./*.tar.gz
