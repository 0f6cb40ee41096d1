import * as v from "valibot";
import { briefingEvents } from "./briefings.ts";
import { chatEvents } from "./chats.ts";
import { checkpointEvents } from "./checkpoints.ts";
import { claimEvents } from "./claims.ts";
import { evidenceEvents } from "./evidence.ts";
import { maybeText } from "./fields.ts";
import { planEvents } from "./plans.ts";
import { recordEvents } from "./records.ts";
import { sourceEvents } from "./sources.ts";
import { passportEvents } from "./tasks.ts";

const envelopeSchema = v.object({
  id: v.string(),
  seq: v.pipe(v.number(), v.safeInteger()),
  ts: v.string(),
  type: v.string(),
  worktree: maybeText,
  role: maybeText,
  client: maybeText,
  chat: maybeText,
  key: maybeText,
});

const payloads = {
  ...passportEvents,
  ...planEvents,
  ...recordEvents,
  ...sourceEvents,
  ...evidenceEvents,
  ...chatEvents,
  ...claimEvents,
  ...briefingEvents,
  ...checkpointEvents,
};

export const EVENT_TYPES: string[] = Object.keys(payloads);

type Envelope = v.InferOutput<typeof envelopeSchema>;
export type EventType = keyof typeof payloads;
export type Payload<T extends EventType> = v.InferInput<(typeof payloads)[T]>;

/** One line of a ledger. Types and fields that this release does not know are kept. */
export type LedgerEvent = Envelope & { [field: string]: unknown };
export type EventOf<T extends EventType> = { [K in T]: Envelope & { type: K } & Payload<K> }[T];
type KnownEvent = EventOf<EventType>;

/** Lets a `switch` on `type` narrow the event. Stores have checked its fields; unknown types match no case. */
export const known = (event: LedgerEvent): KnownEvent => event as KnownEvent;

export const isEvent = <T extends EventType>(event: LedgerEvent, type: T): event is LedgerEvent & EventOf<T> =>
  event.type === type;

/** Why a parsed ledger line is not an event, or null if it is one. A `Store` reports such lines as damaged. */
export function eventProblem(value: unknown): string | null {
  const envelope = v.safeParse(envelopeSchema, value, { abortEarly: true });
  if (!envelope.success) return describe(envelope.issues[0]);
  const { type } = envelope.output;
  if (!Object.hasOwn(payloads, type)) return null;
  const payload = v.safeParse(payloads[type as EventType], value, { abortEarly: true });
  return payload.success ? null : describe(payload.issues[0]);
}

function describe(issue: v.BaseIssue<unknown>): string {
  const field = v.getDotPath(issue);
  if (!field) return "it is not a JSON object";
  return issue.input === undefined ? `"${field}" is missing` : `"${field}" should be ${issue.expected ?? "valid"}`;
}

/** The one order of events: by `seq`, then by id. */
export function compareEvents(a: { seq: number; id: string }, b: { seq: number; id: string }): number {
  return a.seq - b.seq || (a.id < b.id ? -1 : a.id > b.id ? 1 : 0);
}

/** An event before the write path gives it its envelope. */
export type Draft = { [K in EventType]: { type: K } & Payload<K> }[EventType];
