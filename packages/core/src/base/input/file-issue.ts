import * as v from "valibot";
import { lineOfField } from "../text/json.ts";
import { explainIssue } from "./parse.ts";

/** Names the file, line and field of a wrong value in hand-edited JSON. */
export async function describeFileIssue(file: string, text: string, issue: v.BaseIssue<unknown>): Promise<string> {
  const path = (issue.path ?? []).map((step) => step.key as string | number);
  const field = v.getDotPath(issue);
  return `${file}, line ${await lineOfField(text, path)}: ${field ? `"${field}"` : "the content"} ${explainIssue(issue)}.`;
}
