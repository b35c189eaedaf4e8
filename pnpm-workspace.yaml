packages:
  - packages/*
  - tools
ignoredBuiltDependencies:
  - classic-level
  - esbuild
