packages:
  - packages/*
  - examples/*

# Lets `npx -y pnpm@10 <script>` work in a fresh clone.
verifyDepsBeforeRun: install

allowBuilds:
  esbuild: true
