packages:
  - apps/*
  - packages/*
  - examples
  - testbed
  - bench
# Scripts run on the Node that package.json installs, so engines are checked against that one.
nodeVersion: 24.24.0
verifyDepsBeforeRun: install
updateNotifier: false
allowBuilds:
  node: true
  protobufjs: false
  esbuild: false
  classic-level: false
