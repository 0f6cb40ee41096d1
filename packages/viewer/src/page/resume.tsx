import type { Resume } from "@agentpack/core";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { PRESETS, type Question } from "../model/types.ts";
import { snapshot, useAnswer } from "./data.ts";
import { Card, Waiting } from "./parts.tsx";

const NAMES: Record<string, string> = {
  deadEnds: "dead ends",
  earlier: "earlier tasks",
  mail: "notes for the role",
  tasks: "other tasks",
};
const SHADES = 6;

/** The legend gives each part's number and tokens, so the bar's shades are only an aid. */
function TokenBar({ parts, budget, estimatedTokens }: Resume): JSX.Element {
  const used = `${estimatedTokens.toLocaleString()} of ${budget.toLocaleString()} tokens`;
  return (
    <>
      <div class="bar" role="img" aria-label={used}>
        {parts.map(({ name, tokens }, at) => (
          <span
            key={name}
            class={`swatch shade-${at % SHADES}`}
            title={`${NAMES[name] ?? name}: ${tokens}`}
            style={{ width: `${(100 * tokens) / budget}%` }}
          >
            {tokens / budget > 0.02 && at + 1}
          </span>
        ))}
      </div>
      <ol class="legend" aria-label="Where the tokens go">
        {parts.map(({ name, tokens }, at) => (
          <li key={name}>
            <span class={`swatch shade-${at % SHADES}`}>{at + 1}</span>
            {NAMES[name] ?? name} <b>{tokens.toLocaleString()}</b>
          </li>
        ))}
        <li class="total">{used}</li>
      </ol>
    </>
  );
}

export function ResumeCard({ task }: { task: string }): JSX.Element {
  const [preset, setPreset] = useState(snapshot?.preset ?? "quick");
  const [said, setSaid] = useState("");
  const text = useRef<HTMLPreElement>(null);
  const { value: resume, error } = useAnswer("resume", { task, preset: preset as Question["preset"] });

  async function copy() {
    try {
      await navigator.clipboard.writeText(resume?.markdown ?? "");
      setSaid("Copied");
    } catch {
      if (text.current) getSelection()?.selectAllChildren(text.current);
      setSaid("Selected: press Ctrl+C");
    }
    setTimeout(() => setSaid(""), 2500);
  }

  const controls = (
    <>
      <span role="status">{said}</span>
      <span class="segments">
        {(snapshot ? Object.keys(snapshot.resumes) : PRESETS).map((name) => (
          <button key={name} type="button" aria-pressed={name === preset} onClick={() => setPreset(name)}>
            {name}
          </button>
        ))}
      </span>
      <button type="button" class="primary" disabled={!resume} onClick={copy}>
        Copy
      </button>
    </>
  );
  return (
    <Card title="Resume" aside={controls}>
      <div class="resume">
        {resume ? <TokenBar {...resume} /> : <Waiting error={error} />}
        {resume && (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it
          <pre ref={text} tabIndex={0}>
            {resume.markdown}
          </pre>
        )}
      </div>
    </Card>
  );
}
