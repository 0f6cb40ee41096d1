import type { FileDiff } from "@agentpack/core";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { CheckFacts } from "./checks.tsx";
import { useAnswer } from "./data.ts";
import { checkLook, SOURCE } from "./looks.ts";
import type { Opened } from "./opener.tsx";
import { Badge, Empty, Time, Waiting, Words } from "./parts.tsx";

const MAX_FILES = 100;
const LINE_CLASSES: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };

/** A diff's lines keep their + and −, so colour adds nothing that they do not say. */
function Patch({ path, from, change, patch = "" }: FileDiff): JSX.Element {
  const lines = patch.trimEnd().split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  return (
    <figure>
      {path && (
        <figcaption>
          <code>{from ? `${from} → ${path}` : path}</code> {change}
        </figcaption>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
      <pre class="diff" tabIndex={0}>
        {lines.slice(path ? Math.max(firstHunk, 0) : 0).map((line, at, all) => {
          const isHeader =
            /^(?:diff |index )/.test(line) ||
            (line.startsWith("--- ") && all[at + 1]?.startsWith("+++ ")) ||
            (line.startsWith("+++ ") && all[at - 1]?.startsWith("--- "));
          return (
            <span key={at} class={isHeader ? "hunk" : LINE_CLASSES[line.charAt(0)]}>
              {line}
              {"\n"}
            </span>
          );
        })}
      </pre>
    </figure>
  );
}

export function RecordDetail({ task, id }: Opened): JSX.Element {
  const { value: record, error } = useAnswer("detail", { task, id });
  if (!record) return <Waiting error={error} />;
  const { type, ts, role, text, reason, withdrawn, evidence, source, output, files = [], remark } = record;
  const [look, word] = evidence ? checkLook(evidence) : source ? [SOURCE[source.status], source.status] : [];
  return (
    <article class="detail">
      <p class="meta">
        <b>{type === "evidence" ? "run" : type}</b>
        {look && <Badge look={look}>{word}</Badge>}
        {withdrawn && <Badge look={["bad", "barred"]}>withdrawn</Badge>}
        <Time ts={ts} />
        {role && <span>{role}</span>}
        <code>{record.id}</code>
      </p>
      <p class="text">{evidence?.command ? <code class="command">{evidence.command}</code> : text}</p>
      {reason && (
        <p class="text">
          <b>Why</b> {reason}
        </p>
      )}
      {evidence && <CheckFacts check={evidence} />}
      {source?.snippet && <pre>{source.snippet}</pre>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
      {output ? <pre tabIndex={0}>{output}</pre> : evidence && <Empty text="It printed nothing." />}
      {remark && (
        <small>
          <Words text={remark} />
        </small>
      )}
      {files.slice(0, MAX_FILES).map((file) => (
        <Patch key={file.path} {...file} />
      ))}
      {files.length > MAX_FILES && <Empty text={`And ${files.length - MAX_FILES} more files.`} />}
    </article>
  );
}

export function RecordDialog({ onClose, ...record }: Opened & { onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: Escape closes a dialog by itself
    <dialog
      ref={dialog}
      aria-label="Record"
      onClose={onClose}
      onClick={({ target }) => target === dialog.current && dialog.current?.close()}
    >
      <div class="sheet">
        <button type="button" class="close" onClick={() => dialog.current?.close()}>
          Close
        </button>
        <RecordDetail {...record} />
      </div>
    </dialog>
  );
}
