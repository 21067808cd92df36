packages:
  - packages/*
  - kernels
  - apps/*
  - tools/*

verifyDepsBeforeRun: install

# Both ship their binaries inside their packages.
allowBuilds:
  esbuild: false
  webgpu: false
