name: Release

on:
  push:
    branches: [main]

concurrency: release

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  addons:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - run: pnpm install --frozen-lockfile
      - run: pnpm addons
      - uses: actions/upload-artifact@v4
        with:
          name: addons
          path: packages/*/prebuilds
          if-no-files-found: error

  # The runners have no GPU, so this shows only that each addon loads on its platform.
  load:
    needs: addons
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025, windows-11-arm]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          name: addons
      - shell: node {0}
        run: |
          for (const backend of ['cuda', 'opencl']) {
            const addon = require(`${process.cwd()}/${backend}/prebuilds/${process.platform}-${process.arch}/addon.node`);
            require('node:assert').equal(typeof addon.Queue, 'function');
            // With no driver this throws, which must reach JavaScript and not end the process.
            try {
              backend === 'cuda' ? addon.devices() : addon.platforms();
            } catch (error) {
              console.log(`${backend}: ${error.message}`);
            }
          }

  publish:
    needs: [test, load]
    runs-on: ubuntu-latest
    permissions:
      contents: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: pnpm install --frozen-lockfile
      - run: pnpm build
      # After the build, whose own addons need a newer Linux.
      - uses: actions/download-artifact@v4
        with:
          name: addons
          path: packages
      - uses: changesets/action@v1
        with:
          version: pnpm exec changeset version
          publish: pnpm release
        env:
          GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
