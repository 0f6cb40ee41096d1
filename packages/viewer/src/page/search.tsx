import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { REPOSITORY } from "../model/types.ts";
import { useAnswer } from "./data.ts";
import { Opener } from "./opener.tsx";
import { Empty, Icon, Time, Waiting } from "./parts.tsx";
import { linkTo } from "./route.ts";

const TYPING_MS = 150;

function Hits({ task, query }: { task: string | null; query: string }): JSX.Element {
  const { value, error } = useAnswer("search", { task: task ?? undefined, query });
  if (!value) return <Waiting error={error} />;
  const { hits, titles, more } = value;
  if (hits.length === 0) return <Empty text="Nothing matches." />;
  return (
    <>
      {more && <small>Only {hits.length} hits are shown. Add a word to narrow them.</small>}
      <ul class="rows" aria-label="Search results">
        {hits.map((hit) => (
          <li key={hit.id}>
            <Opener task={hit.task ?? task ?? REPOSITORY} id={hit.id}>
              <span class="text clamp">{hit.text}</span>
            </Opener>
            <small>
              {hit.type.replace("task-created", "new task")} · <Time ts={hit.ts} />
              {hit.task && titles[hit.task] && (
                <>
                  {" · "}
                  <a href={linkTo(hit.task)}>{titles[hit.task]}</a>
                </>
              )}
            </small>
          </li>
        ))}
      </ul>
    </>
  );
}

/** `/` comes here, the arrow keys go through the hits, and Escape leaves. */
export function Search({ task }: { task: string | null }): JSX.Element {
  const [typed, setTyped] = useState("");
  const [query, setQuery] = useState("");
  const box = useRef<HTMLElement>(null);
  const stops = () => [...(box.current?.querySelectorAll<HTMLElement>("input, button") ?? [])];

  useEffect(() => {
    const timer = setTimeout(() => setQuery(typed.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  useEffect(() => {
    addEventListener("hashchange", () => setTyped(""));
    addEventListener("click", ({ target }) => (target as Element).closest("search, dialog") || setTyped(""));
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      stops()[0]?.focus();
    });
  }, []);

  function onKeyDown(event: KeyboardEvent) {
    const at = stops().indexOf(event.target as HTMLElement);
    const next = { ArrowDown: at + 1, ArrowUp: at - 1, Escape: 0 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    stops()[next]?.focus();
    if (event.key === "Escape") setTyped("");
  }

  return (
    <search ref={box} onKeyDown={onKeyDown}>
      <Icon shape="search" />
      <input
        type="search"
        aria-label="Search the records"
        placeholder="Search the records"
        value={typed}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <kbd title="The key that comes here">/</kbd>
      {query && (
        <div class="hits card">
          <Hits task={task} query={query} />
        </div>
      )}
    </search>
  );
}
