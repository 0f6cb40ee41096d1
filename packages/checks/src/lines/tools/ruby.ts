import { each, type Tools } from "./tool.ts";

export const RUBY: Tools = {
  rspec: {
    family: "test",
    values: "-f --format --require -r --seed --order",
    filters: "-P -e --example -E -t --tag --only-failures -n --next-failure",
    dry: "-v --init",
    lenient: "--failure-exit-code",
  },
  ...each(["rails test", "cucumber"], { family: "test", filters: "-n --name -t --tags -e --exclude" }),
  ...each(["rubocop", "standardrb"], {
    family: "lint",
    filters: "--only",
    dry: "-v -V --show-cops --auto-gen-config",
    fixes: "-a -A -x --autocorrect --autocorrect-all --auto-correct",
  }),
  ...each(["srb tc", "steep check"], { family: "typecheck" }),
  "gem build": { family: "build" },
  "gem push": { family: "release" },
  "bundle doctor": { family: "doctor" },
};
