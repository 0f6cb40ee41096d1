# Publishes the @agentpack packages when a tag such as v0.2.0 is pushed. Needs the secret NPM_TOKEN.
# The command's name on npm is another project's, so its package is private and its tarball goes to the GitHub release.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

concurrency: release

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - name: The tag names the packages' version
        run: |
          version=$(node -p 'require("./packages/cli/package.json").version')
          root=$(node -p 'require("./package.json").version')
          if [ "$GITHUB_REF_NAME" != "v$version" ] || [ "$root" != "$version" ] || compgen -G '.changeset/*.md'; then
            echo "::error::$GITHUB_REF_NAME is not a versioned commit. Run 'pnpm changeset version', copy the version to the root package.json, commit, and tag that."
            exit 1
          fi
      - uses: temporalio/setup-temporal@v0
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npx -y pnpm@10 test:full
        env:
          CHROMIUM: /usr/bin/google-chrome

  publish:
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npx -y pnpm@10 install --frozen-lockfile
      - run: npx -y pnpm@10 build
      - name: Pack the command as agentpack, the name that an install from git gives it
        run: npx -y pnpm@10 pack --pack-destination packages/cli/release
      - name: Name the repository, which provenance must match
        run: |
          for dir in packages/*; do
            (cd "$dir" && npm pkg set repository.type=git "repository.directory=$dir" \
              "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git")
          done
      # Versions that are out already are skipped, so a failed run can be repeated.
      - name: Publish
        run: |
          registry=$(npm config get registry)
          echo "${registry#https:}:_authToken=\${NPM_TOKEN}" >> ~/.npmrc
          npx -y pnpm@10 publish --recursive --filter '@agentpack/*' --access public --provenance --no-git-checks
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_CONFIG_PROVENANCE: "true"
      - name: Attach what is in no npm package
        working-directory: packages/cli/release
        run: |
          tar czf plugins.tgz plugins
          gh release create "$GITHUB_REF_NAME" --generate-notes "agentpack-${GITHUB_REF_NAME#v}.tgz" \
            agentpack.mcpb plugins.tgz server.json
        env:
          GH_TOKEN: ${{ github.token }}
