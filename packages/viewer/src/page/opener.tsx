import { type ComponentChildren, createContext, type JSX } from "preact";
import { useContext } from "preact/hooks";

export interface Opened {
  task: string;
  id: string;
}

export const OpenRecord = createContext<(record: Opened) => void>(() => {});

/** A button that shows a record in full. */
export function Opener({ task, id, children }: Opened & { children: ComponentChildren }): JSX.Element {
  const open = useContext(OpenRecord);
  return (
    <button type="button" class="opener" aria-haspopup="dialog" onClick={() => open({ task, id })}>
      {children}
    </button>
  );
}
