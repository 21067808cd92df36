packages:
  - packages/*
  - kernels
  - apps/*
  - tools/*

verifyDepsBeforeRun: install

# These ship their binaries inside their packages.
allowBuilds:
  esbuild: false
  msgpackr-extract: false
  webgpu: false
