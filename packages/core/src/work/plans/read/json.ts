import { AgentpackError } from "../../../base/error.ts";
import { isObject, lineOfField } from "../../../base/text/json.ts";
import { oneLine } from "../../../base/text/safe.ts";
import { STEP_STATUSES } from "../../../model/events/plans.ts";
import { ROLES } from "../../../model/passport.ts";
import type { PlanStep } from "../../../model/plan.ts";
import { readMarkdown } from "./markdown.ts";
import { roleNamed, statusNamed } from "./marks.ts";
import { pathBeforeRemark } from "./paths.ts";
import { emptyReading, type Part, partNamed, type Reading } from "./reading.ts";

type Path = (string | number)[];
type Fields = Record<string, unknown>;
type Refuse = (at: Path, problem: string) => Promise<never>;

/** What `plan show --json` adds to a plan. */
const OURS = ["id", "task", "createdAt", "stale", "$schema"];
const TEXT_FIELDS = ["text", "title", "name", "step", "task", "action", "content", "summary", "description"];
const MAIN_FIELDS = ["path", "file", "risk", "assumption", "command", ...TEXT_FIELDS];

const inWords = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
const wrong = (wanted: string, value: unknown): string =>
  `must be ${wanted}, not ${oneLine(JSON.stringify(value), 60)}`;

/** An object's main text, and its other fields as lines of detail. */
function unfold(fields: Fields, names: string[]): string[] | null {
  const main = names.find((name) => typeof fields[name] === "string");
  if (!main) return null;
  const others = Object.entries(fields).filter(([name, value]) => name !== main && value != null && value !== "");
  return [String(fields[main]), ...others.map(([name, value]) => `${name}: ${inWords(value)}`)];
}

async function readStep(value: unknown, at: Path, refuse: Refuse): Promise<PlanStep> {
  if (typeof value === "string") return { text: value, status: "pending", role: null };
  if (!isObject(value)) return refuse(at, wrong("text or an object", value));
  const step: Omit<PlanStep, "text"> = { status: "pending", role: null };
  const rest: [string, unknown][] = [];
  for (const [typed, field] of Object.entries(value)) {
    const name = typed.trim().toLowerCase();
    if (field == null || (field === "" && !TEXT_FIELDS.includes(name))) continue;
    if (name === "status") {
      const problem = wrong(`one of ${STEP_STATUSES.join(", ")}`, field);
      step.status = statusNamed(inWords(field)) ?? (await refuse([...at, typed], problem));
    } else if (["role", "assign", "assignee"].includes(name)) {
      const problem = wrong(`one of ${ROLES.join(", ")}`, field);
      step.role = roleNamed(inWords(field)) ?? (await refuse([...at, typed], problem));
    } else if (["done", "completed"].includes(name) && typeof field === "boolean") {
      if (field) step.status = "completed";
    } else if (!(["id", "n", "number", "step"].includes(name) && Number(field) === Number(at.at(-1)) + 1)) {
      rest.push([TEXT_FIELDS.includes(name) ? name : typed, field]);
    }
  }
  const lines =
    unfold(Object.fromEntries(rest), TEXT_FIELDS) ?? (await refuse([...at, "text"], "is missing, or is not text"));
  return { text: lines.join("\n"), ...step };
}

async function readPart(reading: Reading, part: Part, value: unknown, field: Path, refuse: Refuse): Promise<void> {
  if (part === "steps" && typeof value === "string") {
    const list = readMarkdown(`## Steps\n${value}`, "");
    if (list.steps.length < 2 || list.notes.length > 0 || /^\s*#/m.test(value))
      await refuse(field, wrong("a list", value));
    reading.steps.push(...list.steps.map((step) => ({ ...step, at: field })));
    return;
  }
  if (!Array.isArray(value) && typeof value !== "string") {
    await refuse(field, wrong(part === "goal" ? "text" : "a list", value));
  }
  for (const [i, item] of (Array.isArray(value) ? value : [value]).entries()) {
    const at = Array.isArray(value) ? [...field, i] : field;
    if (part === "steps") {
      reading.steps.push({ ...(await readStep(item, at, refuse)), at });
      continue;
    }
    const found = typeof item === "string" ? [item] : isObject(item) ? unfold(item, MAIN_FIELDS) : null;
    const lines = found ?? (await refuse(at, wrong("text", item)));
    const whole = lines.join("\n");
    const text = part === "files" ? pathBeforeRemark(lines[0] ?? "") : whole;
    reading[part].push({ text, at });
    if (text !== whole) reading.notes.push({ text: whole, at });
  }
}

/** Reads a plan object. `origin` is the JSON that it was parsed from, if any. */
export async function readObject(value: unknown, origin?: { name: string; text: string }): Promise<Reading> {
  const subject = async (at: number | Path, part?: Part) => {
    const path = [at].flat();
    const field = path.join(".") || part;
    const start = origin ? `${origin.name}, line ${await lineOfField(origin.text, path)}: ` : "";
    return start + (field ? `"${oneLine(field, 80)}"` : "the plan");
  };
  const refuse: Refuse = async (at, problem) => {
    const hint = "Correct that value and try again. Nothing was written.";
    throw new AgentpackError("invalid-input", `${await subject(at)} ${problem}.`, hint);
  };
  const reading = emptyReading(subject);
  const unplaced = (text: string, at: Path) => {
    reading.notes.push({ text, at });
    reading.unplaced.push(`"${at.join(".")}"`);
  };

  async function readFields(fields: Fields, prefix: Path): Promise<void> {
    const wraps = isObject(fields.plan) && prefix.length === 0;
    for (const [name, field] of Object.entries(fields)) {
      const at = [...prefix, name];
      const ours = wraps ? ["findings", "markdown", "ok"] : "stale" in fields ? OURS : ["$schema"];
      if (field == null || field === "" || ours.includes(name)) continue;
      const part = partNamed(name);
      if (wraps && name === "plan") await readFields(field as Fields, at);
      else if (part) await readPart(reading, part, field, at, refuse);
      else unplaced(`${name}: ${inWords(field)}`, at);
    }
  }

  if (Array.isArray(value)) await readPart(reading, "steps", value, [], refuse);
  else if (isObject(value)) await readFields(value, []);
  else await refuse([], wrong("an object, or the text of JSON or markdown", value));
  return reading;
}
