import assert from "node:assert/strict";
import { withSession } from "../mcp.mjs";
import { checkResume } from "../project/checks.mjs";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 1;
export const warmUp = 10;

/** Each read follows a write, so no two give the same answer. */
export async function run(project, measure) {
  await withSession(project.startServer, ({ call }) =>
    measure(async (round) => {
      const decision = `Convert the packages of batch ${round} first`;
      await call("record_decision", { text: decision });
      const { ms, text } = await call("load_context");
      checkResume(project, text);
      assert.ok(text.includes(decision), "the resume should hold the decision just written");
      return ms;
    }),
  );
}
