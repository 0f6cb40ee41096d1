import type { ComponentChildren, JSX } from "preact";

const SHAPES = {
  check: "m3.5 8.5 3 3 6-7",
  cross: "m4 4 8 8M12 4l-8 8",
  clock: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Zm0 3v3.2l2 1.3",
  question: "M5.5 6a2.5 2.5 0 1 1 3.6 2.2C8.4 8.6 8 9 8 10m0 2.6v.1",
  alert: "M8 2.5 14 13H2L8 2.5Zm0 4V9m0 2v.1",
  barred: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2ZM3.8 12.2l8.4-8.4",
  diamond: "M8 2l6 6-6 6-6-6 6-6Z",
  dot: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5Z",
  ring: "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3Z",
  play: "M5 3.5v9L12.5 8 5 3.5Z",
  pause: "M5.5 4v8m5-8v8",
  arrow: "M3 8h10M9 4l4 4-4 4",
  branch: "M5 2v8m0 0a2 2 0 1 0 0 4 2 2 0 0 0 0-4Zm6-3a2 2 0 1 0 0-4 2 2 0 0 0 0 4Zm0 0c0 3-2 5-4 5",
  folder: "M2 4h4l1.5 1.5H14V13H2V4Z",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9Zm3.3 7.8L14 14",
  half: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2Zm0 0v12m0-9h5M8 8h6m-6 3h5",
};

export type Shape = keyof typeof SHAPES;
export type Tone = "good" | "bad" | "warn" | "info" | "plain";

/** Colour never stands alone: each tone comes with a shape and a word. */
export type Look = readonly [Tone, Shape];

export const Icon = ({ shape }: { shape: Shape }): JSX.Element => (
  <svg class={`icon ${shape}`} viewBox="0 0 16 16" aria-hidden="true">
    <path d={SHAPES[shape]} />
  </svg>
);

export const Badge = ({ look: [tone, shape], children }: { look: Look; children: ComponentChildren }): JSX.Element => (
  <span class={`badge ${tone}`}>
    <Icon shape={shape} />
    {children}
  </span>
);

/** Text in which backticks set off commands. All of it stays text. */
export const Words = ({ text }: { text: string }): JSX.Element => (
  <>{text.split(/`([^`\n]+)`/).map((part, at) => (at % 2 ? <code key={at}>{part}</code> : part))}</>
);

export function Card(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <section class="card" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.aside && <div class="aside">{props.aside}</div>}
      </header>
      {props.children}
    </section>
  );
}

/** The first few names, and how many more there are. */
export function Chips({
  label,
  names,
  most = 8,
}: {
  label: string;
  names: string[];
  most?: number;
}): JSX.Element | null {
  if (names.length === 0) return null;
  return (
    <p class="chips">
      <span>{label}</span>
      {names.slice(0, most).map((name) => (
        <code key={name}>{name}</code>
      ))}
      {names.length > most && <span>and {names.length - most} more</span>}
    </p>
  );
}

export const Empty = ({ text }: { text: string }): JSX.Element => (
  <p class="empty">
    <Words text={text} />
  </p>
);

/** What stands in for an answer that has not come. */
export const Waiting = ({ error }: { error?: string }): JSX.Element => (
  <p class={error ? "notice bad" : "empty waiting"} role={error ? "alert" : "status"}>
    <Words text={error ?? "Reading the pack…"} />
  </p>
);

const STAMP = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const stampOf = (ts: string): string => (Number.isNaN(Date.parse(ts)) ? ts : STAMP.format(new Date(ts)));

export const Time = ({ ts }: { ts: string }): JSX.Element => <time dateTime={ts}>{stampOf(ts)}</time>;

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? "" : "s"}`;

export const folderName = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;
