import type { Turn } from "@agentpack/core";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { ChatsView } from "../model/types.ts";
import { snapshot, useAnswer } from "./data.ts";
import { OverviewPage } from "./overview.tsx";
import { Card, counted, Empty, Icon, Waiting } from "./parts.tsx";
import { linkTo, linkToChat } from "./route.ts";
import { TurnRow } from "./turn.tsx";

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "full" });

function grouped(turns: Turn[], keyOf: (turn: Turn) => string): [string, Turn[]][] {
  const groups = new Map<string, Turn[]>();
  for (const turn of turns) groups.set(keyOf(turn), [...(groups.get(keyOf(turn)) ?? []), turn]);
  return [...groups];
}

function Chat({ id, turns, view, task }: { id: string; turns: Turn[]; view: ChatsView; task?: string }): JSX.Element {
  const { client, atWork, from } = view.chats.find((chat) => chat.id === id) ?? {};
  const latest = view.turns.findLast(({ chat }) => chat === id);
  const tasks = [...new Set(turns.flatMap((turn) => (turn.task && turn.task !== task ? turn.task : [])))];
  const before = from && `${from.client}${from.subject && `: “${from.subject}”`}`;
  return (
    <article class="card" aria-label={`Chat ${id}`}>
      <p class="meta">
        <b class="client">{client}</b>
        {snapshot ? <code>{id.slice(0, 8)}</code> : <a href={linkToChat(id)}>chat {id.slice(0, 8)}</a>}
        {tasks
          .filter((one) => view.titles[one])
          .map((one) => (
            <span key={one}>
              Task: <a href={linkTo(one)}>{view.titles[one]}</a>
            </span>
          ))}
      </p>
      <ol class="rows">
        {turns.map((turn) => (
          <TurnRow key={turn.id} turn={turn} running={Boolean(atWork) && turn === latest} />
        ))}
      </ol>
      {from && (
        <p class="takeover">
          <Icon shape="arrow" /> Took over from {snapshot ? before : <a href={linkToChat(from.id)}>{before}</a>}
        </p>
      )}
    </article>
  );
}

/** The latest first. */
function Days({ view, task, onMore }: { view: ChatsView; task?: string; onMore(): void }): JSX.Element {
  return (
    <div class="days">
      {grouped(view.turns.toReversed(), ({ at }) => DAY.format(new Date(at))).map(([day, turns]) => (
        <section key={day} aria-label={day}>
          <h2>{day}</h2>
          {grouped(turns, ({ chat }) => chat).map(([id, own]) => (
            <Chat key={id} id={id} turns={own} view={view} task={task} />
          ))}
        </section>
      ))}
      {view.more && (
        <button type="button" class="more" onClick={onMore}>
          These are the latest {counted(view.turns.length, "turn")}. Show earlier ones
        </button>
      )}
      {!view.more && snapshot?.chats.more && <Empty text="Earlier turns are not in this file. See `agentpack log`." />}
    </div>
  );
}

function Handoff(): JSX.Element {
  const { value, error } = useAnswer("handoff");
  const parts = value && [
    ["As it starts", value.atStart || "Nothing."],
    ...(value.toGoOn ? [["If you ask it to go on", value.toGoOn]] : []),
  ];
  return (
    <Card title="What the next agent is told">
      {parts?.map(([when, text]) => (
        <figure key={when}>
          <figcaption>{when}</figcaption>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
          <pre tabIndex={0}>{text}</pre>
        </figure>
      )) ?? <Waiting error={error} />}
    </Card>
  );
}

/** The first screen. A project with no chats shows its tasks there, unless the chats were `asked` for. */
export function ChatsPage({ chat, asked }: { chat?: string; asked: boolean }): JSX.Element {
  const [limit, setLimit] = useState(40);
  const { value: view, error } = useAnswer("chats", { chat, limit });
  useEffect(() => {
    if (view) document.title = `${view.project} · Agentpack`;
  }, [view?.project]);
  if (!view) return <Waiting error={error} />;
  if (view.turns.length === 0 && !asked) return <OverviewPage />;
  return (
    <>
      <div class="heading">
        <h1>{view.project}</h1>
        {chat && (
          <p class="meta">
            Only the chat {chat} <a href="#chats">Show all chats</a>
          </p>
        )}
      </div>
      {view.turns.length === 0 && (
        <Empty text="No chat is kept here. `agentpack install --write` connects your agent." />
      )}
      <div class="chats">
        <Handoff />
        <Days view={view} onMore={() => setLimit(limit + 100)} />
      </div>
    </>
  );
}

export function TaskChats({ task }: { task: string }): JSX.Element | null {
  const [limit, setLimit] = useState(10);
  const { value: view } = useAnswer("chats", { task, limit });
  if (!view?.turns.length) return null;
  return (
    <section aria-label="Chats">
      <Days view={view} task={task} onMore={() => setLimit(limit + 100)} />
    </section>
  );
}
