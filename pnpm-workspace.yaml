packages:
  - packages/*
  - kernels
  - apps/*
  - tools/*

# Tests at the root import the packages. Its manifest cannot list them: npm, installing from git, refuses `workspace:`.
publicHoistPattern:
  - "@lockstep-gpu/*"

verifyDepsBeforeRun: install

# These ship their binaries inside their packages.
allowBuilds:
  esbuild: false
  msgpackr-extract: false
  webgpu: false
