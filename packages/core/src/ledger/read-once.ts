import type { Store } from "../model/ports/store.ts";
import { storeWith } from "./store-with.ts";

/**
 * A store for one short use case, which asks the same of it many times. Each answer is kept until the use case writes.
 * Under the lock nothing is kept, since a write must build on what is there now.
 */
export function readingOnce(store: Store): Store {
  const answers = new Map<string, Promise<unknown>>();
  let writing = 0;
  function once<Value>(question: unknown[], ask: () => Promise<Value>): Promise<Value> {
    if (writing > 0) return ask();
    const key = JSON.stringify(question);
    const answer = (answers.get(key) as Promise<Value> | undefined) ?? ask();
    answers.set(key, answer);
    return answer;
  }
  async function changing<Value>(change: () => Promise<Value>): Promise<Value> {
    writing++;
    answers.clear();
    return change().finally(() => writing--);
  }
  return storeWith(store, {
    current: () => once(["current"], () => store.current()),
    read: (...question) => once(["read", ...question], () => store.read(...question)),
    readFile: (path) => once(["file", path], () => store.readFile(path)),
    writeView(path, text) {
      answers.delete(JSON.stringify(["file", path]));
      return store.writeView(path, text);
    },
    transact: (work) => changing(() => store.transact(work)),
  });
}
