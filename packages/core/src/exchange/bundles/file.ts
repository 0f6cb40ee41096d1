import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import * as v from "valibot";
import { AgentpackError } from "../../base/error.ts";
import { explainIssue } from "../../base/input/parse.ts";
import { decodeText } from "../../base/text/decode.ts";
import { oneLine } from "../../base/text/safe.ts";
import { MAX_BUNDLE_BYTES } from "../../model/inputs/bundles.ts";
import { checkBundle } from "./check.ts";
import { BUNDLE_FORMAT, type Bundle, bundleSchema, damaged } from "./schema.ts";
import { checkShape, MAX_DEPTH } from "./shape.ts";

/** Down to this depth each item gets a line, so that a person can read what leaves the machine. */
const LINED_DEPTH = 2;

/** The one spelling of a value: keys sorted, and nothing that is undefined. */
export function canonical(value: unknown, depth = 0): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if (depth > MAX_DEPTH) throw damaged("its values are nested too deeply");
  const items = Array.isArray(value)
    ? value.map((item) => canonical(item, depth + 1))
    : Object.entries(value)
        .filter(([, field]) => field !== undefined)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([name, field]) => `${JSON.stringify(name)}:${canonical(field, depth + 1)}`);
  const gap = depth < LINED_DEPTH && items.length > 0 ? "\n" : "";
  const inside = `${gap}${items.join(`,${gap}`)}${gap}`;
  return Array.isArray(value) ? `[${inside}]` : `{${inside}}`;
}

const digestOf = (body: string): string => `sha256:${bytesToHex(sha256(new TextEncoder().encode(body)))}`;

export function tooLarge(hint: string): AgentpackError {
  return new AgentpackError("over-limit", "The bundle is over the limit of 64 MiB.", hint);
}

export const tooMuch = (): AgentpackError =>
  tooLarge("Leave out --with-changes, or retract large evidence with `agentpack retract <id>`.");

/** Stands in place of the body's opening brace. */
export const headOf = (digest: string): string => `{"agentpackBundle":${BUNDLE_FORMAT},"digest":"${digest}",`;

export interface BundleFile {
  bundle: Bundle;
  digest: string;
  bytes: Uint8Array;
}

/** A file that `decodeBundle` is sure to accept. */
export function encodeBundle(bundle: Bundle): BundleFile {
  const body = canonical(bundle);
  const bytes = new TextEncoder().encode(headOf(digestOf(body)) + body.slice(1));
  if (bytes.length <= MAX_BUNDLE_BYTES) return decodeBundle(bytes);
  throw tooMuch();
}

function refuseNewer(format: unknown): void {
  if (typeof format !== "number" || format <= BUNDLE_FORMAT) return;
  const message = `The bundle is in format ${format}, and this release reads format ${BUNDLE_FORMAT}.`;
  throw new AgentpackError("newer-bundle", message, "Upgrade Agentpack. Nothing was written.");
}

function parse(bytes: Uint8Array): Record<string, unknown> {
  const text = decodeText(bytes);
  // A later format may be anything after these first words.
  const [, format] = /^\s*\{\s*"agentpackBundle"\s*:\s*(\d+)/.exec(text) ?? [];
  if (format) refuseNewer(Number(format));
  if (!/^\s*\{/.test(text)) throw damaged("the file is not an Agentpack bundle");
  checkShape(text);
  try {
    return JSON.parse(text);
  } catch {
    throw damaged(format ? "it is cut off or damaged" : "the file is not an Agentpack bundle");
  }
}

/** Trusts nothing. The digest covers the values, so a file saved again with a BOM or other line endings still reads. */
export function decodeBundle(bytes: Uint8Array): BundleFile {
  if (bytes.length > MAX_BUNDLE_BYTES) throw tooLarge("Nothing was written. Ask for one without --with-changes.");
  const { agentpackBundle: format, digest, ...body } = parse(bytes);
  refuseNewer(format);
  if (format !== BUNDLE_FORMAT) throw damaged("the file is not an Agentpack bundle");
  if (digest !== digestOf(canonical(body))) throw damaged("its content does not match its digest");
  return { bundle: checkedBundle(body), digest, bytes };
}

export function checkedBundle(body: unknown): Bundle {
  const parsed = v.safeParse(bundleSchema, body, { abortEarly: true });
  if (!parsed.success) {
    const [issue] = parsed.issues;
    const problem = issue.type === "custom" ? issue.message : explainIssue(issue);
    throw damaged(oneLine(`"${v.getDotPath(issue)}" ${problem}`, 300));
  }
  checkBundle(parsed.output);
  return parsed.output;
}
