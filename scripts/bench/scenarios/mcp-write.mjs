import { withSession } from "../mcp.mjs";
import { withDecisions } from "../project/checks.mjs";

export { longTask as fixture } from "../project/long-task.mjs";
export const target = 0.15;
export const warmUp = 10;

export async function run(project, measure) {
  await withDecisions(project, (nextText) =>
    withSession(project.startServer, ({ call }) =>
      measure(async () => (await call("record_decision", { text: nextText() })).ms),
    ),
  );
}
