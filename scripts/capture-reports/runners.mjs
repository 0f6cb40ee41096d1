// How task runners end. In each failing run, a passing summary comes after the failure or before a silent one.
const json = JSON.stringify;
const TESTS = { "a.test.js": 'require("node:test")("adds", () => {});' };
const [GOOD, BAD] = ["node --test", "node --test && false"];
const SCRIPTS = { ...TESTS, "package.json": json({ name: "demo", scripts: { test: GOOD, "test:bad": BAD } }) };
const member = (name, bad) => ({
  [`p/${name}/a.test.js`]: TESTS["a.test.js"],
  [`p/${name}/package.json`]: json({ name, version: "1.0.0", scripts: { test: GOOD, "test:bad": bad } }),
});
const workspaces = (more) => ({
  "package.json": json({ name: "demo", private: true, workspaces: ["p/*"], ...more }),
  ".gitignore": "node_modules",
  ...member("a", "false"),
  ...member("b", `sleep 1 && ${GOOD}`),
});
const PNPM = { ...workspaces(), "pnpm-workspace.yaml": 'packages: ["p/*"]' };
const three = (run, colon = ":") => ({
  pass: `${run} test`,
  fail: `${run} test${colon}bad`,
  missing: `${run} test${colon}none`,
});
const goTest = (body) => `package p\nimport "testing"\nfunc TestA(t *testing.T) { ${body} }`;
const javaTest = (name, holds) => ({
  [`src/test/java/${name}.java`]: `public class ${name} { @org.junit.Test public void adds() { org.junit.Assert.assertTrue(${holds}); } }`,
});
const JAVA = { ...javaTest("BadTest", false), ...javaTest("GoodTest", true) };
const java = (run) => ({
  fail: `${run} test`,
  pass: `rm -rf src/test/java/BadTest.java target build; ${run} test`,
  none: `rm -rf src target build; ${run} test`,
});
// Both build offline, from Debian's packages of JUnit and of Maven's plugins.
const plugin = (name, version) =>
  `<plugin><artifactId>maven-${name}-plugin</artifactId><version>${version}</version></plugin>`;
const POM = `<project><modelVersion>4.0.0</modelVersion><groupId>demo</groupId><artifactId>demo</artifactId><version>1</version>
<properties><maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target>
<project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
<build><plugins>${plugin("resources", "3.3.0")}${plugin("compiler", "3.10.1")}${plugin("surefire", "2.22.3")}</plugins></build></project>`;
const GRADLE = `plugins { id "java" }
dependencies { testImplementation files("/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar") }`;

const ALL = {
  maven: [{ ...JAVA, "pom.xml": POM }, java("mvn -B -o -Dmaven.repo.local=/usr/share/maven-repo")],
  gradle: [
    { ...JAVA, "build.gradle": GRADLE, "settings.gradle": 'rootProject.name = "demo"' },
    java("gradle --offline --no-daemon"),
  ],
  npm: [SCRIPTS, three("npm run")],
  "npm-workspaces": [workspaces(), { pass: "npm test -ws", fail: "npm run test:bad -ws" }],
  pnpm: [SCRIPTS, three("pnpm run")],
  "pnpm-recursive": [PNPM, three("pnpm -r run")],
  yarn: [SCRIPTS, three("yarn run")],
  bun: [SCRIPTS, three("bun run")],
  turbo: [
    {
      ...workspaces({ packageManager: "npm@11.0.0" }),
      "turbo.json": json({ tasks: { test: {}, "test:bad": {} } }),
    },
    three("turbo run --continue=always"),
  ],
  nx: [
    { ...workspaces(), "nx.json": "{}" },
    { pass: "nx run-many -t test", fail: "nx run-many -t test:bad" },
  ],
  make: [{ ...TESTS, Makefile: `test:\n\t${GOOD}\ntest-bad:\n\t${BAD}` }, three("make", "-")],
  "make-jobs": [{ ...TESTS, Makefile: `test: a b\na:\n\tfalse\nb:\n\t@sleep 1; ${GOOD}` }, { fail: "make -j2 test" }],
  just: [{ ...TESTS, justfile: `test:\n  ${GOOD}\ntest-bad:\n  ${BAD}` }, three("just", "-")],
  task: [
    {
      ...TESTS,
      "Taskfile.yml": json({ version: "3", tasks: { test: GOOD, "test-bad": { deps: ["a", "test"] }, a: "false" } }),
    },
    three("task", "-"),
  ],
  mise: [
    { ...TESTS, "mise.toml": `[tasks]\ntest = "${GOOD}"\na = "false"\ntest-bad = { depends = ["a", "test"] }` },
    three("MISE_YES=1 mise run", "-"),
  ],
  go: [
    {
      "go.mod": "module demo\ngo 1.19",
      "a/a_test.go": goTest("t.Fail()"),
      "b/a_test.go": goTest(""),
      "c/a.go": "package p",
    },
    { fail: "go test ./...", pass: "rm -r a; go test ./..." },
  ],
  cargo: [
    {
      "Cargo.toml": '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"',
      "src/lib.rs": "#[test]\nfn adds() {}",
      "tests/a.rs": "#[test]\nfn subtracts() { panic!() }",
    },
    { fail: "RUST_BACKTRACE=0 cargo test", pass: "rm -r tests; cargo test" },
  ],
};

export const RUNNERS = Object.entries(ALL).map(([name, [files, runs]]) => ({ tool: `runners/${name}`, files, runs }));
