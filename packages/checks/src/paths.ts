// What a file's name tells about its part in a check.

const TEST_NAME = /(?:^|[/._-])(?:tests?|specs?)\.\w+$|(?:^|\/)test[_-][^/]*$|[a-z](?:Tests?|Spec)\.\w+$/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|__tests__|__snapshots__|specs?|testdata|e2e)\//;
const TEST_SETTING =
  /(?:^|\/)(?:(?:vitest|jest|playwright|karma)\.(?:config|conf|setup|workspace)\.\w+|\.mocharc\.\w+|conftest\.py|pytest\.ini|tox\.ini|phpunit\.xml|\.rspec|\.npmrc)$/;
const SNAPSHOT = /\.(?:snap|snapshot|ambr|golden)$|(?:^|\/)__snapshots__\//;
const CODE =
  /\.(?:[cm]?[jt]sx?|vue|svelte|astro|pyi?|go|rs|java|kts?|scala|groovy|clj[sc]?|cs|fs|vb|rb|php|swift|mm?|[ch](?:pp|xx|c|h)?|zig|dart|exs?|erl|hs|ml|lua|pl|r|jl|sh|bash|ps1|sql|proto|graphql|s?css|less)$/i;
const DATA = /\.(?:jsonc?|ya?ml|toml|ini|cfg|conf|gradle|mk|cmake)$|(?:^|\/)(?:Makefile|\.env[^/]*)$/;
const OUTPUT_FOLDER =
  /(?:^|\/)(?:dist|build|out|target|obj|coverage|htmlcov|node_modules|__pycache__|test-results|playwright-report|\.(?:\w+_cache|cache|next|nyc_output|turbo|gradle|tox|venv))\//;
const OUTPUT_NAME = /(?:report|results?|coverage|junit|[.-]lock)[^/]*\.(?:json|ya?ml)$/i;

export const isCode = (path: string): boolean => CODE.test(path);

/** Code that is named as tests are, unlike the helpers and fixtures beside it. */
export const isNamedAsTest = (path: string): boolean => TEST_NAME.test(path) && isCode(path);

/** A test, or a helper, fixture or snapshot of one. */
export const isTestFile = (path: string): boolean => TEST_NAME.test(path) || TEST_FOLDER.test(path);

/** A file that only a test runner reads. */
export const isTestSetting = (path: string): boolean => TEST_SETTING.test(path);

export const isSnapshot = (path: string): boolean => SNAPSHOT.test(path);

/** False for what can only be a run's output, such as a log, a report or a build. */
export function mayBeInput(path: string): boolean {
  const built = OUTPUT_FOLDER.test(path) && !/(?:^|\/)src\//.test(path.slice(0, path.search(OUTPUT_FOLDER) + 1));
  if (built || isSnapshot(path)) return false;
  return isCode(path) || isTestSetting(path) || (DATA.test(path) && !OUTPUT_NAME.test(path));
}
