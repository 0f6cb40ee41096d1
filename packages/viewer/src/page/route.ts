import { useEffect, useState } from "preact/hooks";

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
