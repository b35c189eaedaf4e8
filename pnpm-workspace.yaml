packages:
  - packages/*
  - tools
ignoredBuiltDependencies:
  - classic-level
