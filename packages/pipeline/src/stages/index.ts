import type { StageName } from "../events.ts";
import { code } from "./code.ts";
import { commit } from "./commit.ts";
import { critique } from "./critique.ts";
import { plan } from "./plan.ts";
import { quick } from "./quick.ts";
import { research } from "./research.ts";
import { review } from "./review.ts";
import type { Stage } from "./stage.ts";
import { test } from "./test.ts";
import { triage } from "./triage.ts";
import { worktree } from "./worktree.ts";
import { writeTests } from "./write-tests.ts";

export const stages: Record<StageName, Stage> = {
  triage,
  quick,
  research,
  plan,
  worktree,
  "write-tests": writeTests,
  critique,
  code,
  test,
  review,
  commit,
};
