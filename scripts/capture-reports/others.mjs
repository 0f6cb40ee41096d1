const UNITTEST = "import unittest\nclass T(unittest.TestCase):\n";
const go = (name, body) => `package p\nimport "testing"\nfunc Test${name}(t *testing.T) { ${body} }`;
const MINITEST = 'require "minitest/autorun"\nclass T < Minitest::Test\n';
const CARGO = '[package]\nname = "demo"\nversion = "0.1.0"\nedition = "2021"';
const gtest = (filter) => `./a.out --gtest_filter=${filter}`;

export const OTHERS = [
  {
    tool: "pytest",
    files: {
      "test_a.py":
        "import pytest\ndef test_adds(): pass\ndef test_subtracts(): assert 3 - 1 == 1\n@pytest.mark.skip\ndef test_later(): pass",
      "test_broken.py": "import missing",
      "test_stop.py": "def test_adds(): pass\ndef test_stop(): raise KeyboardInterrupt",
      "test_mimic.py": "import pytest\ndef test_later():\n    print('\\n=== 9 passed in 0.01s ===')\n    pytest.skip()",
    },
    runs: Object.fromEntries(
      Object.entries({
        pass: "test_a.py -k 'not subtracts'",
        fail: "test_a.py",
        "quiet-pass": "-q test_a.py -k adds",
        "quiet-fail": "-q test_a.py",
        skip: "test_a.py -k later",
        none: "-q test_a.py -k nothing",
        error: "test_broken.py",
        interrupted: "test_stop.py",
        mimic: "-s test_mimic.py",
      }).map(([name, flags]) => [name, `PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest ${flags}`]),
    ),
  },
  {
    tool: "unittest",
    files: {
      "test_a.py": `${UNITTEST} def test_adds(self): pass\n def test_subtracts(self): self.assertEqual(2, 1)\n @unittest.skip("")\n def test_later(self): pass`,
    },
    runs: {
      pass: "python3 -m unittest -k adds",
      fail: "python3 -m unittest",
      skip: "python3 -m unittest -k later",
      none: "python3 -m unittest -k nothing",
    },
  },
  ...Object.entries({ ruff: "ruff check", mypy: "mypy", pyright: "pyright" }).map(([tool, command]) => ({
    tool,
    files: { "good.py": "a = 1", "bad.py": 'import os\n\na: int = "one"' },
    runs: { pass: `${command} good.py`, fail: `${command} bad.py` },
  })),
  {
    tool: "go",
    files: {
      "go.mod": "module demo\ngo 1.19",
      "bad/a_test.go": go("Subtracts", 't.Errorf("got 2, want 1")'),
      "good/a_test.go": go("Adds", ""),
      "later/a_test.go": go("Later", "t.Skip()"),
      "bare/a.go": "package p",
      "broken/a.go": "package p\nvar A = missing",
    },
    runs: {
      pass: "go test ./bare ./good",
      fail: "go test ./bad ./good",
      "verbose-fail": "go test -v ./bad ./good",
      skip: "go test -v ./later",
      none: "go test -run Nothing ./bare ./good",
      build: "go build ./broken",
    },
  },
  {
    tool: "cargo",
    files: {
      "Cargo.toml": CARGO,
      "src/lib.rs": "#[test]\nfn adds() {}",
      "tests/more.rs": "#[test]\nfn subtracts() { assert_eq!(3 - 1, 1); }",
    },
    runs: {
      pass: "cargo test adds",
      fail: "RUST_BACKTRACE=0 cargo test",
      none: "cargo test nothing",
      "nextest-pass": "cargo nextest run adds",
      "nextest-fail": "RUST_BACKTRACE=0 cargo nextest run",
      "nextest-none": "cargo nextest run nothing",
      "build-pass": "cargo build",
      "clippy-fail": "echo 'pub fn a() -> u8 { return 1; }' > src/lib.rs; cargo clippy -- -D warnings",
      "build-fail": "echo 'pub fn a() -> u8 { missing }' > src/lib.rs; cargo build",
    },
  },
  {
    tool: "rspec",
    files: {
      "spec/a_spec.rb":
        'describe "sums" do\n  it("adds") {}\n  it("subtracts") { expect(3 - 1).to eq(1) }\n  xit("later") {}\nend',
      "broken.rb": 'raise "no database"',
    },
    runs: {
      pass: "rspec -e adds",
      fail: "rspec",
      skip: "rspec -e later",
      none: "rspec -e nothing",
      error: "rspec broken.rb",
    },
  },
  {
    tool: "minitest",
    files: {
      "a.rb": `${MINITEST}def test_adds; end\ndef test_subtracts; assert_equal 1, 2; end\ndef test_later; skip; end\nend`,
    },
    runs: { pass: "ruby a.rb -n test_adds", fail: "ruby a.rb", skip: "ruby a.rb -n test_later" },
  },
  {
    tool: "rubocop",
    files: {
      "good.rb": "puts 1",
      "bad.rb": "a = 1",
      ".rubocop.yml": "AllCops:\n  NewCops: disable\n  SuggestExtensions: false",
    },
    runs: { pass: "rubocop --lint good.rb", fail: "rubocop --lint bad.rb" },
  },
  {
    tool: "ctest",
    files: {
      "CTestTestfile.cmake":
        "add_test(adds true)\nadd_test(subtracts false)\nadd_test(later false)\nset_tests_properties(later PROPERTIES SKIP_RETURN_CODE 1)",
    },
    runs: { pass: "ctest -R adds", fail: "ctest -E later", skip: "ctest -R later", none: "ctest -R nothing" },
  },
  {
    tool: "googletest",
    files: {
      "a.cc":
        "#include <gtest/gtest.h>\nTEST(Sums, Adds) {}\nTEST(Sums, Subtracts) { EXPECT_EQ(2, 1); }\nTEST(Sums, Later) { GTEST_SKIP(); }",
    },
    runs: {
      pass: `g++ a.cc -lgtest -lgtest_main -pthread && ${gtest("Sums.Adds")}`,
      fail: gtest("Sums.*"),
      skip: gtest("Sums.Later"),
      none: gtest("Nothing"),
    },
  },
  { tool: "make", files: { "a.c": "int main(void) { return missing; }" }, runs: { fail: "make a" } },
];
