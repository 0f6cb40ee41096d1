import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Reviewed } from "./change.tsx";
import { CheckFacts } from "./checks.tsx";
import { useAnswer } from "./data.ts";
import { checkLook, SOURCE } from "./looks.ts";
import { type Opened, Opener } from "./opener.tsx";
import { Badge, Chips, Empty, Time, Waiting, Words } from "./parts.tsx";
import { requestOf, TurnFacts } from "./turn.tsx";

export function RecordDetail({ task, id }: Opened): JSX.Element {
  const { value: record, error } = useAnswer("detail", { task, id });
  if (!record) return <Waiting error={error} />;
  const { type, ts, role, text, reason, withdrawn, evidence, source, output, files = [], remark } = record;
  const { turn, notCompared, about = [], related = [] } = record;
  const [look, word] = evidence ? checkLook(evidence) : source ? [SOURCE[source.status], source.status] : [];
  return (
    <article class="detail">
      <p class="meta">
        <b>{type === "evidence" ? "run" : type}</b>
        {look && <Badge look={look}>{word}</Badge>}
        {withdrawn && <Badge look={["bad", "barred"]}>withdrawn</Badge>}
        <Time ts={ts} />
        {(role ?? turn) && <span>{role ?? turn?.client}</span>}
        <code>{record.id}</code>
      </p>
      <p class="text">
        {evidence?.command ? <code class="command">{evidence.command}</code> : turn ? requestOf(turn) : text}
      </p>
      {turn && <TurnFacts turn={turn} whole />}
      {reason && (
        <p class="text">
          <b>Why</b> {reason}
        </p>
      )}
      <Chips label="Files" names={about} most={about.length} />
      {related.map((other) => (
        <p key={other.id}>
          <b>{other.label}</b>{" "}
          <Opener task={task} id={other.id}>
            <span class="text link">{other.text}</span>
          </Opener>
        </p>
      ))}
      {evidence && <CheckFacts check={evidence} />}
      {source?.snippet && <pre>{source.snippet}</pre>}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
      {output ? <pre tabIndex={0}>{output}</pre> : evidence && <Empty text="It printed nothing." />}
      {remark && (
        <small>
          <Words text={remark} />
        </small>
      )}
      <Reviewed key={record.id} turns={record.turns} files={files} notCompared={notCompared} />
    </article>
  );
}

export function RecordDialog({ onClose, ...record }: Opened & { onClose(): void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const shown = dialog.current;
    shown?.showModal();
    // Only closing gives the focus back to where it came from.
    return () => shown?.close();
  }, []);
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
        <RecordDetail key={record.id} {...record} />
      </div>
    </dialog>
  );
}
