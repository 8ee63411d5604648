# Builds the packages and tries each on its platform. Nothing is published.
name: Packages

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  wheel:
    strategy: &platforms
      fail-fast: false
      matrix:
        # Linux is the oldest on offer, since an addon needs the glibc that it was built with.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15-intel, macos-15, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - &checkout
        uses: actions/checkout@v5
        with:
          persist-credentials: false
      - &python
        uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: "2_28"
          rust-toolchain: stable
      - run: python -m pip install dist/*.whl
      - run: python .github/smoke/package.py && kmanifest validate examples/shop
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.os }}
          path: dist/*.whl
          if-no-files-found: error

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - *checkout
      - *python
      - &rust
        uses: dtolnay/rust-toolchain@stable
      - run: pipx run maturin sdist --out dist
      - run: python -m pip install dist/*.tar.gz
      - run: python .github/smoke/package.py && kmanifest validate examples/shop
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist/*.tar.gz
          if-no-files-found: error

  addon:
    strategy: *platforms
    runs-on: ${{ matrix.os }}
    steps:
      - *checkout
      - *rust
      - &node
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: cargo xtask npm addon
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.os }}
          path: npm/dist/native/*.node
          if-no-files-found: error

  tarball:
    needs: addon
    runs-on: ubuntu-24.04
    steps:
      - *checkout
      - *rust
      - *node
      - run: cargo xtask npm build
      - uses: actions/download-artifact@v5
        with:
          pattern: addon-*
          merge-multiple: true
          path: npm/dist/native
      # Packing would run `prepare`, which builds again over the addons just fetched.
      - run: npm pkg delete scripts.prepare && npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: npm
          path: kmanifest-*.tgz
          if-no-files-found: error

  try-tarball:
    needs: tarball
    strategy: *platforms
    runs-on: ${{ matrix.os }}
    steps:
      - *checkout
      - *node
      - uses: actions/download-artifact@v5
        with:
          name: npm
          path: .github/smoke
      - run: echo '{}' > package.json && npm install ./kmanifest-*.tgz
        working-directory: .github/smoke
      - run: node .github/smoke/package.mjs
