import { useEffect, useState } from "preact/hooks";
import type { Opened } from "./opener.tsx";

export const linkTo = (task: string): string => `#${new URLSearchParams({ task })}`;
export const linkToChat = (chat: string): string => `#${new URLSearchParams({ chat })}`;

/** What the address names: a `task`, a `chat`, or the list of `tasks` or `chats`. */
export function useRoute(): URLSearchParams {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    addEventListener("hashchange", () => {
      setHash(location.hash);
      scrollTo(0, 0);
      document.querySelector("main")?.focus({ preventScroll: true });
    });
  }, []);
  return new URLSearchParams(hash.slice(1));
}

/** The record in the dialog. It is an entry of the browser's history, so Back closes it. */
export function useOpened(): { opened?: Opened; open(record: Opened): void; close(): void } {
  const [opened, setOpened] = useState<Opened | undefined>(history.state?.record);
  useEffect(() => addEventListener("popstate", () => setOpened(history.state?.record)), []);
  return {
    opened,
    open(record) {
      history.pushState({ record, depth: (history.state?.depth ?? 0) + 1 }, "");
      setOpened(record);
    },
    close: () => history.state?.depth && history.go(-history.state.depth),
  };
}
