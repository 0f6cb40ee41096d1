packages:
  - packages/*
  - examples/*

# Lets `npx -y pnpm@10 <script>` work in a fresh clone.
verifyDepsBeforeRun: install

allowBuilds:
  "@swc/core": false
  esbuild: true
  protobufjs: false
