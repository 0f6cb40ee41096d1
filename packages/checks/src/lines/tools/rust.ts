import { each, formatter, type Tool, type Tools } from "./tool.ts";

const cargo = {
  values: "--features -F --target --target-dir --profile -j --jobs --color --message-format --test-threads -D -W -A -Z",
  dirs: "-C",
  narrows: "-p --package --test --bin --example --bench --manifest-path --lib --bins --doc --examples --benches",
};
const test: Tool = {
  ...cargo,
  family: "test",
  operands: "filter",
  filters: "--exclude --skip --ignored -E --filterset --partition",
  dry: "--no-run",
};

export const RUST: Tools = {
  ...each(["cargo test", "cargo t"], { ...test, runner: "cargo test" }),
  "cargo nextest run": test,
  ...each(["cargo build", "cargo b"], { ...cargo, family: "build", runner: "cargo build" }),
  ...each(["cargo check", "cargo c"], { ...cargo, family: "typecheck", runner: "cargo check" }),
  "cargo clippy": { ...cargo, family: "lint", dry: "--explain" },
  ...each(["cargo fmt", "rustfmt"], formatter("--check")),
  "cargo publish": { ...cargo, family: "release" },
  rustc: { family: "build", dry: "-V -vV --explain --print" },
};
