import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { type Answers, MAX_HITS, type Question, type Snapshot } from "../model/types.ts";

const embedded = document.getElementById("snapshot")?.textContent;

/** Set in an exported file, which has no server to ask. */
export const snapshot: Snapshot | null = embedded ? JSON.parse(embedded) : null;

function fromFile(
  { task, change, chats, details, resumes, rows }: Snapshot,
  name: keyof Answers,
  { id = "", preset, query = "", limit = 1 }: Question,
) {
  if (name === "task") return task;
  if (name === "change") return change;
  if (name === "resume") return resumes[preset ?? ""];
  if (name === "chats") return { ...chats, turns: chats.turns.slice(-limit), more: chats.turns.length > limit };
  const sources = task.sources.map(({ id, path, status, summary, recordedAt: ts }) => ({
    id,
    ts,
    type: "source",
    text: `(${status}) ${path}: ${summary}`,
  }));
  const turns = chats.turns.map((turn) => ({
    ...{ id: turn.id, ts: turn.at, type: "turn", turn },
    text: [turn.request, turn.account].filter(Boolean).join("\n"),
  }));
  const all = [...sources, ...rows, ...turns];
  if (name === "search") {
    const words = query.toLowerCase().split(/\s+/);
    const found = all.filter(({ text }) => words.every((word) => text.toLowerCase().includes(word)));
    const hits = found
      .slice(-MAX_HITS)
      .reverse()
      .map((row) => ({ ...row, task: task.id }));
    return { hits, titles: {}, more: found.length > MAX_HITS };
  }
  const row = all.find((one) => one.id === id);
  const remark =
    row &&
    (["checkpoint", "evidence", "dead-end"].includes(row.type) || chats.turns.find((turn) => turn.id === id)?.files[0])
      ? `This file holds only the latest diffs and output. See \`agentpack show ${id}\`.`
      : undefined;
  if (!row && !details[id]) throw new Error("That record is not in this file.");
  return details[id] ?? { ...row, withdrawn: false, remark };
}

const SILENT = "The server does not answer. See that `agentpack ui` still runs.";

async function ask<Name extends keyof Answers>(name: Name, question: Question = {}): Promise<Answers[Name]> {
  if (snapshot) return fromFile(snapshot, name, question) as Answers[Name];
  const parameters = new URLSearchParams(location.search);
  for (const [key, value] of Object.entries(question)) if (value !== undefined) parameters.set(key, `${value}`);
  const response = await fetch(`/api/${name}?${parameters}`).catch(() => Promise.reject(new Error(SILENT)));
  if (response.status === 403) throw new Error("The viewer was started anew. Open the address that it printed.");
  const body = await response.json();
  if (!response.ok) throw new Error(`${body.error.message} ${body.error.hint}`);
  return body;
}

/** The pack's version. Null until it is known, so that no answer is older than it. */
export const Version = createContext<string | null>(null);

/** The server works on one thread, so asking in turn lets the top of the page come first, and drops what is outdated. */
let queue = Promise.resolve();

/** An answer that follows the pack. While a newer or longer one is on its way, the last stays. */
export function useAnswer<Name extends keyof Answers>(
  name: Name,
  { limit, ...question }: Question = {},
): { value?: Answers[Name]; error?: string } {
  const version = useContext(Version);
  const key = JSON.stringify([name, question]);
  const [state, setState] = useState<{ key: string; value?: Answers[Name]; error?: string }>({ key });
  useEffect(() => {
    if (version === null) return;
    let wanted = true;
    queue = queue.then(async () => {
      try {
        const value = wanted ? await ask(name, { ...question, limit }) : undefined;
        if (wanted) setState({ key, value });
      } catch (error) {
        // The banner says so, and knows when that is over.
        const { message } = error as Error;
        if (wanted && message !== SILENT) setState({ key, error: message });
      }
    });
    return () => {
      wanted = false;
    };
  }, [key, limit, version]);
  return state.key === key ? state : {};
}

const PAUSE_MS = 700;
/** Asking costs a look at every file, so a large worktree is asked less often. */
const REST_FACTOR = 4;
const MAX_PAUSE_MS = 5000;
const PATIENCE_MS = 3000;

interface Live {
  version: string | null;
  /** Why the server no longer answers, and when it last did. */
  lost?: { cause: string; at: Date };
}

/** Follows the pack's version. */
export function useLive(): Live {
  const [live, setLive] = useState<Live>({ version: snapshot && "file" });
  useEffect(() => {
    let answeredAt = new Date();
    let usualMs = 0;
    // What was asked while the server refused has to be asked again, even if the pack is as before.
    let refusals = 0;
    const lose = (cause: string) => setLive(({ version }) => ({ version, lost: { cause, at: answeredAt } }));
    async function follow() {
      const began = Date.now();
      // A server that was suspended neither answers nor fails.
      const overdue = setTimeout(() => lose(SILENT), PATIENCE_MS + usualMs);
      try {
        const version = `${await ask("version")} ${refusals}`;
        answeredAt = new Date();
        setLive((known) => (known.version === version && !known.lost ? known : { version }));
      } catch (error) {
        refusals++;
        lose((error as Error).message);
      }
      clearTimeout(overdue);
      // One slow answer says nothing about the worktree's size.
      const pause = Math.min(usualMs, Date.now() - began) * REST_FACTOR;
      usualMs = Math.min(Date.now() - began, MAX_PAUSE_MS);
      const next = () =>
        document.hidden ? document.addEventListener("visibilitychange", next, { once: true }) : follow();
      setTimeout(next, Math.min(Math.max(PAUSE_MS, pause), MAX_PAUSE_MS));
    }
    if (!snapshot) follow();
  }, []);
  return live;
}
