import * as v from "valibot";
import { AgentpackError } from "../base/error.ts";
import { describeFileIssue } from "../base/input/file-issue.ts";
import { redactFields } from "../base/redaction/fields.ts";
import { lineOfField, parseJson } from "../base/text/json.ts";
import type { Context } from "./context.ts";
import type { History } from "./history.ts";
import { derivedId } from "./ids.ts";
import { type HandEdit, type Projection, replayView } from "./view.ts";

const newerSchema = v.object({ schemaVersion: v.pipe(v.number(), v.minValue(2)) });
const stampSchema = v.object({ view: v.object({ lastEvent: v.string() }) });

/** Works out what someone changed in a view. A wrong edit is a warning: the ledger still has the truth. */
export async function readHandEdit<State>(
  ctx: Context,
  projection: Projection<State>,
  text: string,
  history: History,
): Promise<HandEdit> {
  const file = `${ctx.store.location}/${projection.file}`;
  const problem = async (message: string): Promise<HandEdit["problem"]> => {
    const path = `${projection.file}.${await derivedId(text)}.rejected`;
    const hint = `That edit is not in use. Correct or delete the file; the next write rebuilds it and keeps yours as ${path}.`;
    const finding = { code: "invalid-edit", message: ctx.redact(message), hint };
    ctx.warn(finding);
    return { finding, copy: { path, text } };
  };

  let value: unknown;
  try {
    value = await parseJson(text, file);
  } catch (error) {
    if (!(error instanceof AgentpackError)) throw error;
    return { drafts: [], problem: await problem(error.message) };
  }
  if (v.is(newerSchema, value)) return { drafts: [], newerVersion: value.schemaVersion };
  const edited = v.safeParse(projection.schema, value);
  if (!edited.success)
    return { drafts: [], problem: await problem(await describeFileIssue(file, text, edited.issues[0])) };

  // Compare with the state that the person saw, or events since then would look like their deletions.
  const lastEvent = v.is(stampSchema, value) ? value.view.lastEvent : null;
  const seen = history.events.findIndex(({ id }) => id === lastEvent) + 1 || history.events.length;
  const before = replayView(projection, { ...history, events: history.events.slice(0, seen) });
  const { drafts, refused } = projection.edits(before.state, edited.output);
  if (JSON.stringify(drafts).includes("\uFFFD") && !JSON.stringify(before.state).includes("\uFFFD"))
    return { drafts: [], problem: await problem(`${file} holds bytes that are not valid UTF-8.`) };

  // Derived ids keep an edit from going in twice when a crash leaves the view unchanged.
  const named = await Promise.all(
    drafts.map(async (draft) => ({
      ...redactFields(draft, ctx.redact),
      id: await derivedId(projection.file, before.stamp.lastEvent, JSON.stringify(draft)),
    })),
  );
  const fresh = named.filter((draft) => !history.events.some(({ id }) => id === draft.id));
  const [field] = refused;
  if (!field) return { drafts: fresh };
  const line = await lineOfField(text, [field]);
  return { drafts: fresh, problem: await problem(`${file}, line ${line}: "${field}" cannot be set by hand.`) };
}
