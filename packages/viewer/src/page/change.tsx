import type { FileDiff, ReviewedFile } from "@agentpack/core";
import type { JSX } from "preact";
import { type Change, REPOSITORY } from "../model/types.ts";
import { useAnswer } from "./data.ts";
import { Diff } from "./diff.tsx";
import { Opener } from "./opener.tsx";
import { Badge, Card, counted, Empty, stampOf, Waiting, Words } from "./parts.tsx";

type File = FileDiff & Partial<ReviewedFile>;

const BOUGHT = <Badge look={["warn", "alert"]}>bought green</Badge>;

/** A diff in which each hunk says what led to it, where that is known. */
export function Reviewed({
  turns = [],
  ...diff
}: {
  files: File[];
  notCompared?: string[];
  turns?: Change["turns"];
}): JSX.Element {
  function notes(file: File, at?: number) {
    const hunk = file.hunks?.[at ?? -1];
    const asked = turns.filter(({ id }) => hunk?.turns.includes(id));
    return (
      <>
        {asked.map(({ id, client, request, following }) => (
          <p key={id} class="note">
            <Opener task={REPOSITORY} id={id}>
              <span class="clamp">
                <span class="muted">Asked of {client}:</span> {request ?? "(not recorded)"}
                {following && <span class="muted"> (following “{following}”)</span>}
              </span>
            </Opener>
          </p>
        ))}
        {hunk && turns.length > 0 && asked.length === 0 && <p class="note muted">No recorded turn made this change.</p>}
        {(at === undefined ? file : hunk)?.bought?.map((message) => (
          <p key={message} class="note">
            {BOUGHT} <Words text={message} />
          </p>
        ))}
      </>
    );
  }
  const flag = (file: File) => [file, ...(file.hunks ?? [])].some(({ bought }) => bought?.[0]) && BOUGHT;
  return <Diff {...diff} notes={notes} flag={flag} />;
}

export function Changes({ task }: { task: string }): JSX.Element {
  const { value: change, error } = useAnswer("change", { task });
  const { files = [], notCompared = [], since, until } = change ?? {};
  const { size } = new Set([...files.map(({ path }) => path), ...notCompared]);
  const facts = [
    counted(size, "file"),
    since && "commit" in since && `since the commit ${since.commit.slice(0, 7)}`,
    until && `as of ${stampOf(until)}`,
  ];
  return (
    <Card title="Changes" aside={size > 0 && facts.filter(Boolean).join(", ")}>
      {!change ? (
        <Waiting error={error} />
      ) : size === 0 ? (
        <Empty text="No changed file is known." />
      ) : (
        <Reviewed {...change} />
      )}
    </Card>
  );
}
