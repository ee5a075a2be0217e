packages:
  - apps/*
  - packages/*
  - examples
  - testbed
  - bench
verifyDepsBeforeRun: install
updateNotifier: false
allowBuilds:
  node: true
  protobufjs: false
  esbuild: false
  classic-level: false
