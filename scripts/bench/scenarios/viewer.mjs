import assert from "node:assert/strict";
import { screenRow } from "../browser.mjs";

export { longTask as fixture } from "../project/long-task.mjs";

/** Until the task is shown and a picked point answers. */
export async function table(project) {
  const { id } = (await project.json("task", "passport")).passport;
  const check = (text) =>
    assert.ok(
      text.includes(project.objective) && /\b1\d,\d{3} events/.test(text),
      "the page should show the whole task",
    );
  return screenRow("viewer", project, { hash: `#task=${id}`, ready: ".picked .detail", check });
}
