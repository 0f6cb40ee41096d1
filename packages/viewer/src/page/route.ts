import { useEffect, useState } from "preact/hooks";

export const linkTo = (task: string): string => `#${new URLSearchParams({ task })}`;

const taskInAddress = (): string | null => new URLSearchParams(location.hash.slice(1)).get("task");

/** The task that the address names, or null for the overview. */
export function useRoute(): string | null {
  const [task, setTask] = useState(taskInAddress);
  useEffect(() => {
    addEventListener("hashchange", () => {
      setTask(taskInAddress());
      scrollTo(0, 0);
      document.querySelector("main")?.focus({ preventScroll: true });
    });
  }, []);
  return task;
}
