import { describe, expect, test } from "vitest";
import { readCommand } from "./read.ts";

const read = (line: string, families = {}) => readCommand(line, { dir: ".", root: "/repo", families });
const first = (line: string) => read(line).checks[0];
const lines = (text: string) => text.trim().split(/\s+¦\s+/);
const cases = (table: Record<string, string>) =>
  Object.entries(table).flatMap(([expected, text]) => lines(text).map((line) => [line, expected]));

describe("families", () => {
  test.each(
    cases({
      test: `npm t ¦ npm --silent run test:unit ¦ pnpm -r test ¦ yarn workspace a test ¦ bun test ¦ bun run test ¦
        npx -y vitest@3 run ¦ pnpm vitest ¦ pnpm --filter a exec jest ¦ node_modules/.bin/mocha ¦ deno test ¦
        node --import tsx --test ¦ npx playwright test ¦ uv run --with x pytest ¦ python3.12 -m pytest ¦
        poetry run python -m unittest discover ¦ python manage.py test ¦ coverage run -m pytest ¦ go test ./... ¦
        cargo +nightly test ¦ cargo nextest run ¦ ./mvnw -q clean verify ¦ ./gradlew :app:testDebugUnitTest ¦
        sbt test ¦ dotnet test ¦ bundle exec rspec ¦ bin/rails test ¦ rake spec ¦ ctest ¦ meson test -C out ¦
        ninja -C out test ¦ make -j 4 check ¦ just test ¦ mise run test ¦ task test ¦ nx run app:test ¦
        nx run-many -t test ¦ ./scripts/test.sh ¦ bash run-tests.sh ¦ CI=1 timeout -k 5 60 env A=1 nice -n 5 npm test ¦
        sudo -u me nohup cross-env A=1 jest ¦ agentpack run -- npm test ¦ agentpack run "npm test | tail" ¦
        sh -lc 'npm test' ¦ .\\gradlew.bat test ¦ time (npm test) ¦ deno task test`,
      lint: `eslint . ¦ npx biome check ¦ ruff check ¦ cargo clippy ¦ go vet ./... ¦ prettier --check . ¦
        cargo fmt -- --check ¦ npm run format:check ¦ npm run test:lint`,
      typecheck: "tsc -p . ¦ tsc -b --noEmit ¦ mypy . ¦ cargo check ¦ npm run type-check ¦ pnpm test:types",
      build: `make ¦ tsc -b ¦ vite build ¦ cmake --build out ¦ gcc test.c ¦ python -m build ¦ dotnet publish ¦
        mvn package -DskipTests ¦ npm run build:test ¦ gradle testClasses ¦ make -C test`,
      doctor: "brew doctor ¦ npm run doctor",
      release: "npm publish ¦ cargo publish ¦ twine upload dist/* ¦ mvn deploy",
      other: `grep test ¦ cat test.log ¦ git commit -m "fix tests; npm test" ¦ echo npm test ¦ npm install jest ¦
        test -f x ¦ /usr/bin/test -f x ¦ pnpm add vitest ¦ pip install pytest ¦ command -v pytest ¦ which jest ¦
        ls # && npm test ¦ cat <<E\nnpm test\nE ¦ npm run test:setup ¦ make clean-test ¦ python test_x.py ¦
        node x.js --test ¦ bash -n test.sh ¦ gofmt -l . ¦ vitest list ¦ constructor ¦ cargo install cargo-test ¦
        gradle dependencies --configuration testRuntime ¦ npm view test ¦ python -c "import pytest" ¦ uv add ruff`,
    }),
  )("%j is %s", (line, family) => {
    expect(read(line).checks.map((check) => check.family)).toEqual([family]);
  });

  test.each([
    ["./ci.sh --all", "./ci.sh", "lint"],
    ["timeout 5 ./ci.sh", "ci.sh", "lint"],
    ["npx checker go", "npx checker", "lint"],
    ["make verify-all", "make verify-*", "lint"],
    ["npm test", "npm test", "lint"],
    ["make verify-all", "make verify", "other"],
    ["echo checker", "checker", "other"],
  ])("%j with the pattern %j is %s", (line, pattern, family) => {
    expect(read(line, { [pattern]: "lint" }).checks[0]?.family).toBe(family);
  });
});

describe("what the exit code proves", () => {
  test.each(
    cases({
      both: `jest ¦ cd x && export A=1 && jest && echo ok ¦ ls; jest ¦ jest > log 2>&1 ¦ jest || exit 1 ¦ (jest) ¦
        jest; exit $? ¦ set -e; jest; echo done ¦ cd x || exit 1\njest ¦ yes | jest ¦ eval 'jest' ¦
        jest || { echo no; exit 1; }; echo ok ¦ cat > f <<'E'\nit's | here\nE\njest ¦ jest -t 'a|b' # x || true ¦
        set -e\r\njest\r\necho ok\r\n ¦ ./own && ./tool ¦ set -o pipefail; jest | tail`,
      pass: `ls && jest ¦ jest && ls ¦ set -o pipefail; jest | head ¦ bash -euo pipefail -c 'jest | tee x; ls' ¦
        set -e; ls; jest ¦ if ls; then set -e; fi; ls; jest ¦ make test lint ¦ turbo run test lint ¦ npm-run-all test lint ¦ ls || exit 1; jest`,
      failure: "jest --watch ¦ npm run test:watch ¦ npm test --if-present ¦ make -ki test ¦ ruff check --exit-zero",
      nothing: `jest 2>&1 | tail -20 ¦ jest || true ¦ jest; echo done ¦ jest & ¦ jest & wait ¦ ! jest ¦ ls || jest ¦
        echo $(jest) ¦ if jest; then echo ok; fi ¦ for a in 1 2; do jest; done ¦ jest || exit 0 ¦ jest || exit 256 ¦
        exit 0; jest ¦ trap 'exit 0' EXIT; jest ¦ set -e; jest && ls; echo ¦ set -e; set +e; jest; echo ¦
        ls && set -e; jest; echo ¦ (set -e; jest; echo) && ls ¦ set -o pipefail; sh -c 'jest | tail' ¦
        jest() { true; }; jest ¦ jest "open ¦ bash -c "jest $MORE" ¦ exec ls; jest ¦ ./own | tail ¦ ./own; ./tool ¦
        jest || { echo no; exit $?; } ¦ pwsh -c jest ¦ bash <<E\njest | tail\nE ¦ case a in b) jest;; esac ¦
        set -e; eval 'set +e; jest'; echo ¦ [[ -f x && -f y ]] || exit 0; jest`,
    }),
  )("%j proves %s", (line, proved) => {
    expect(first(line)?.exit).toEqual({
      provesPass: proved === "both" || proved === "pass",
      provesFailure: proved === "both" || proved === "failure",
    });
  });
});

test.each(
  cases({
    whole: "jest ¦ jest 2>&1 | tee log | cat ¦ jest >&2",
    tail: "jest |& tail -n 5 ¦ (jest; ls) | tee x | tail",
    filtered: "jest | head ¦ jest | grep x | tail ¦ jest 2>/dev/null ¦ jest | cat other ¦ jest | tail log",
    hidden: "jest > log ¦ jest &>/dev/null ¦ jest | tee x >/dev/null ¦ a=$(jest) ¦ sh -c jest >> log",
  }),
)("the output of %j is %s", (line, output) => {
  expect(first(line)?.output).toBe(output);
});

test.each(
  cases({
    "": `vitest run --reporter dot ¦ go test -count=1 ./... ¦ pytest -q -n 4 ¦ npm test -- --run ¦ tsc -p . ¦
      cargo test --features a -- --nocapture ¦ make -j4 test ¦ jest & wait`,
    filtered: `jest -t x ¦ npm test -- -t x ¦ pnpm test --shard=1/2 ¦ pytest -xk a ¦ PYTEST_ADDOPTS="-k a" pytest ¦
      go test -run X ./... ¦ mvn test -Dtest=A ¦ gradle test --tests A ¦ dotnet test --filter A ¦ ctest -R a`,
    narrowed:
      "jest src ¦ pnpm --filter a test ¦ npm test -w a ¦ cargo test -p a ¦ go test ¦ nx test a ¦ gradle :a:test",
    "filtered narrowed": "pytest a.py::b ¦ cargo test name ¦ rspec a_spec.rb:3 ¦ jest $ARGS",
    dry: `jest --help ¦ pytest --collect-only ¦ cargo test --no-run ¦ make -n test ¦ mvn test -DskipTests ¦
      npm publish --dry-run ¦ gradle check -x test ¦ npm test -- --help`,
    detached: "jest & ¦ nohup sh -c jest & sleep 1 ¦ (jest &); wait",
  }),
)("%j is marked %j", (line, marks) => {
  const check = first(line);
  expect((["filtered", "narrowed", "dry", "detached"] as const).filter((mark) => check?.[mark]).join(" ")).toBe(marks);
});

test.each(
  lines(`pytest --ignore tests/slow ¦ pytest --ignore=a.py ¦ pytest --splits=2 --group=1 ¦ pytest @some.txt ¦
    npm test -- --ignore=a ¦ npm test -- --testPathIgnorePatterns=a ¦ pnpm test --exclude=a ¦ vitest --exclude a ¦
    jest --testMatch=a ¦ jest --testRegex=a ¦ jest --ignoreProjects=a ¦ jest --modulePathIgnorePatterns=a ¦
    mocha --ignore=a ¦ mocha --exclude=a ¦ deno test --ignore=a ¦ bun test --path-ignore-patterns=a ¦
    node --test --test-rerun-failures=a ¦ vitest --typecheck.only ¦ ng test --include=a ¦ phpunit --testsuite=unit ¦
    phpunit --exclude-group=slow ¦ mix test --stale ¦ mix test --failed ¦ rspec --exclude-pattern=a ¦
    dart test --exclude-tags=a ¦ python manage.py test --exclude-tag=a ¦ cargo test --workspace --exclude a ¦
    mvn test -Dsurefire.excludes=A ¦ gradle check -x integrationTest ¦ nx run-many -t test --exclude a ¦
    yarn workspaces foreach --exclude a run test ¦ eslint . --ignore-pattern=a ¦ ruff check --exclude=a ¦
    mypy . --exclude=a ¦ TEST=a_test.rb rake test ¦ GTEST_FILTER=A.* ctest ¦ export SKIP_SLOW=1; npm test`),
)("%j leaves tests out", (line) => expect(first(line)?.filtered).toBe(true));

test.each(
  lines(`node --test a.test.js ¦ npm test a.test.js ¦ bun test a ¦ jest -c jest.e2e.config.js ¦ go test ./a/... ¦
    npm test -- --config=e2e/vitest.config.ts ¦ pytest -o testpaths=a ¦ make -f other.mk test ¦ pre-commit run ¦
    cargo test --examples ¦ python -m unittest a.B ¦ mvn -N test ¦ sbt "test a" ¦ jest $(git diff --name-only)`),
)("%j may cover less than its folder", (line) => expect(first(line)?.narrowed).toBe(true));

test.each(
  lines(`jest --config jest.config.js ¦ vitest run --coverage.exclude=a --allowOnly=false ¦ mocha --forbid-only ¦
    npm test --ignore-scripts ¦ npm test -ws --include-workspace-root ¦ tsc --noEmit --skipLibCheck ¦
    cargo test -- --include-ignored ¦ eslint . --ignore-path=.gitignore ¦ mypy --ignore-missing-imports ¦
    nx run-many -t test --skip-nx-cache ¦ CI=1 TEST=true NODE_ENV=test npm test ¦ pre-commit run -a ¦
    gradle test -x javadoc ¦ go test -tags=e2e ./... ¦ docker build --tag a . ¦ npm publish --tag next`),
)("%j covers its whole folder", (line) => expect(first(line)).toMatchObject({ filtered: false, narrowed: false }));

test.each(
  cases({
    ".": `(cd a); jest ¦ cd a && cd .. && jest ¦ pushd a; popd; jest ¦ cd "$(git rev-parse --show-toplevel)" && jest`,
    "a/b": `cd a && cd b && jest ¦ cd /repo/a/b; jest ¦ npm test --prefix a/b ¦ pnpm -C a/b exec jest ¦
      cd a && make -C b test ¦ yarn --cwd=a/b test ¦ go -C a/b test ¦ cd a && cd b && ls; jest`,
    null: "cd .. && jest ¦ cd /repository && jest ¦ cd $X && jest ¦ cd ~/a && jest ¦ ls && cd a; jest",
  }),
)("%j runs in %s", (line, dir) => {
  expect(String(first(line)?.dir)).toBe(dir);
});

test("a Windows worktree holds its own folders", () => {
  const reading = readCommand("cd c:\\repo\\a && npm test", { dir: "b", root: "C:\\repo", families: {} });
  expect(reading.checks[0]?.dir).toBe("a");
});

test("one check has one spelling", () => {
  for (const line of lines("npm t -- a ¦ npm run test -- a 2>&1 | tail ¦ time npm test 'a'")) {
    expect(first(`export A=1; B="2 3" ${line.replace("time ", "env ")}`)).toMatchObject({
      runner: "npm test",
      args: ["a"],
      env: ["A=1", "B=2 3"],
    });
  }
});

test("a line with several checks lists them in order", () => {
  const { checks } = read("make lint test && npx tsc");
  expect(checks.map(({ runner }) => runner)).toEqual(["make lint", "make test", "tsc"]);
});

test("a line of no family is named after its main command", () => {
  expect(first("cd a && ./verify -q $(ls) | tail; echo ok")).toMatchObject({ runner: "./verify", dir: "a" });
});

test.each([
  ["git stash && jest; git stash pop", true],
  ["git -C . checkout main && jest", true],
  ["cd /tmp && jest", true],
  ["git stash list; git checkout -b a; echo git reset; jest", false],
])("whether %j moves content is %s", (line, moves) => {
  expect(read(line).movesContent).toBe(moves);
});

test.each([
  ["jest && npx prettier --write .", "prettier --write"],
  ["cargo fmt && cargo test", "cargo fmt"],
  ["npm run lint:fix", "npm run lint:fix"],
  ["black --check . && pytest", null],
])("the formatter of %j is %j", (line, formatter) => {
  expect(read(line).formatter).toBe(formatter);
});
