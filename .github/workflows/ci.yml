name: CI

on:
  pull_request:
  # Pushes to main run this as the first step of a release.
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
    runs-on: ubuntu-latest
    # .ci/run installs Debian's packages.
    container: node:${{ matrix.node }}-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory '*'
      - run: .ci/run
      - name: Install from tarballs and from git
        run: npx -y pnpm@12 test:install
        env:
          VK_ICD_FILENAMES: /usr/lib/chromium/vk_swiftshader_icd.json
          XDG_RUNTIME_DIR: /tmp
