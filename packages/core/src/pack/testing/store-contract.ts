import type { LedgerEvent } from "../../model/events/all.ts";
import type { Change, LedgerId, Store, Transaction } from "../../model/ports/store.ts";
import { refused, same } from "./check.ts";

/** One behaviour of every `Store`. `open` gives a store on a new, empty pack; `run` rejects if the store is at fault. */
export interface StoreCase {
  name: string;
  run(open: () => Store | Promise<Store>): Promise<void>;
}

const A = "task_20260101_first_a1";
const B = "task_20260101_second_b2";

const note = (id: string, seq = 1, text = id): LedgerEvent => ({
  id,
  seq,
  ts: "2026-01-01T00:00:00Z",
  type: "note",
  text,
});
const commit = (store: Store, change: Change) => store.transact((transaction) => transaction.commit(change));
const append = (store: Store, ledger: LedgerId, ...events: LedgerEvent[]) =>
  commit(store, { append: [{ ledger, events }] });
const ids = (events: LedgerEvent[]) => events.map(({ id }) => id);
const idsIn = async (store: Store, ledger: LedgerId) => ids((await store.read(ledger)).events);

const cases: Record<string, (store: Store) => Promise<void>> = {
  async "a new pack has settings, and no task, event or file"(store) {
    same("type of config", typeof (await store.config()), "object");
    same("tasks and current", [await store.tasks(), await store.current()], [[], null]);
    const { events, damaged, fromStart } = await store.read(A);
    same("page of a missing ledger", [events, damaged, fromStart], [[], [], true]);
    same("missing file", await store.readFile("evidence/none.txt"), null);
    same(
      "worktrees",
      (await store.worktrees()).map(({ name }) => name),
      [store.worktree],
    );
  },
  async "events come back whole and in order of arrival, unknown types and fields too"(store) {
    const events = [
      note("b", 2, 'line\nbreak "日本語" 🎒 \u2028 \ud83d'),
      { ...note("a"), type: "future", extra: [{}] },
    ];
    for (const event of events) await append(store, null, event);
    same("events", (await store.read(null)).events, events);
  },
  async "a task's revision, where the store has them, does not outlast a change of its ledger or passport"(store) {
    if (!store.revisions) return;
    // A store may not be able to tell just after a change.
    const settled = async () => {
      for (const end = Date.now() + 3000; ; ) {
        const [revision = null] = (await store.revisions?.([A])) ?? [];
        if (revision !== null || Date.now() > end) return revision;
      }
    };
    const view = (text: string) => () => store.writeView(`tasks/${A}/passport.json`, text);
    await append(store, A, note("a"));
    for (const change of [() => append(store, A, note("b", 2)), view("1"), view("2")]) {
      const before = await settled();
      await change();
      const after = [...(await store.revisions([A])), await settled()];
      same("revision kept over a change", before !== null && after.includes(before), false);
    }
  },
  async "ledgers are separate, and a task appears with its first event"(store) {
    await append(store, A, note("a"));
    await append(store, B);
    same("tasks", await store.tasks(), [A]);
    same("ledgers", [await idsIn(store, A), await idsIn(store, B), await idsIn(store, null)], [["a"], [], []]);
  },
  async "a cursor gives only what came later"(store) {
    let { cursor } = await store.read(A);
    for (const batch of [[note("a"), note("b")], [], [note("c")]]) {
      await append(store, A, ...batch);
      const page = await store.read(A, cursor);
      same("page", [page.events, page.fromStart], [batch, false]);
      cursor = page.cursor;
    }
  },
  async "pages that a limit ends early add up to the ledger"(store) {
    const events = ["a", "b", "c", "d", "e"].map((id, i) => note(id, i + 1, id.repeat(60_000)));
    await append(store, A, ...events, note("f", 6));
    let page = await store.read(A, undefined, 2);
    const read = ids(page.events);
    while (page.more) {
      same("a page that ends early has reached its limit", page.events.length >= 2, true);
      page = await store.read(A, page.cursor, 2);
      same("a later page starts over", page.fromStart, false);
      read.push(...ids(page.events));
    }
    same("events", read, [..."abcdef"]);
    same("after the last page", (await store.read(A, page.cursor)).events, []);
  },
  async "a cursor that does not fit starts over and says so"(store) {
    await append(store, A, note("a"), note("b"));
    await append(store, B, note("c"));
    for (const cursor of ["?", (await store.read(A)).cursor]) {
      const page = await store.read(B, cursor);
      same("page", [ids(page.events), page.fromStart], [["c"], true]);
    }
  },
  async "find matches the start of ids and nothing else"(store) {
    await append(store, null, note("ab1"), note("ab2"), note("cab", 1, "ab1"));
    same("by prefix", ids(await store.find(null, "ab")), ["ab1", "ab2"]);
    same("by id", await store.find(null, "ab1"), [note("ab1")]);
    same("no match", [await store.find(null, "zz"), await store.find(A, "ab")], [[], []]);
  },
  async "one change spans ledgers, pointers and files"(store) {
    await commit(store, {
      append: [A, B, A].map((ledger, index) => ({ ledger, events: [note(`e${index}`)] })),
      pointers: { [store.worktree]: B },
      files: [{ path: `tasks/${B}/evidence/out.txt`, text: "ok ✓\r\n" }],
    });
    same("ledgers", [await idsIn(store, A), await idsIn(store, B)], [["e0", "e2"], ["e1"]]);
    same("current", await store.current(), B);
    same("file", await store.readFile(`tasks/${B}/evidence/out.txt`), "ok ✓\r\n");
  },
  async "each worktree has its own pointer, which can be cleared"(store) {
    await commit(store, { pointers: { [store.worktree]: A, gone: B } });
    await commit(store, { pointers: { [store.worktree]: null } });
    same("current", await store.current(), null);
    const other = (await store.worktrees()).find(({ name }) => name === "gone");
    same("other worktree", other, { name: "gone", path: null, current: B });
  },
  async "files and views are replaced whole"(store) {
    for (const text of ["a long first text", "short"]) {
      await commit(store, { files: [{ path: "exports/a.md", text }] });
      await store.writeView("cache/deep/view.json", text);
      same("texts", [await store.readFile("exports/a.md"), await store.readFile("cache/deep/view.json")], [text, text]);
    }
  },
  async "a path that leaves the pack is refused"(store) {
    for (const path of ["../x", "/x", "a/../../x", "..\\x", "C:/x"]) {
      await refused(`reading ${path}`, store.readFile(path));
    }
    await refused("writing ../x", commit(store, { files: [{ path: "../x", text: "" }] }));
    await store.writeView("../x", "fails silently");
  },
  async "a change with one bad part writes nothing"(store) {
    const good = { append: [{ ledger: A, events: [note("a")] }], pointers: { [store.worktree]: A } };
    await refused("bad path", commit(store, { ...good, files: [{ path: "../x", text: "" }] }));
    await refused("bad event", append(store, A, note("a"), note("b", Number.NaN)));
    same("state", [await store.tasks(), await store.current(), await idsIn(store, A)], [[], null, []]);
  },
  async "transactions run one at a time, and each sees those before it"(store) {
    const count = () =>
      store.transact(async (transaction) => {
        const seq = (await store.read(null)).events.length + 1;
        await transaction.commit({ append: [{ ledger: null, events: [note(`e${seq}`, seq)] }] });
        same("own commit", (await store.read(null)).events.length, seq);
        return seq;
      });
    const seqs = await Promise.all(Array.from({ length: 20 }, count));
    same("distinct results", new Set(seqs).size, 20);
  },
  async "work that throws passes its error on and frees the pack"(store) {
    const error = new Error("no");
    same(
      "same error",
      (await refused(
        "work",
        store.transact(() => Promise.reject(error)),
      )) === error,
      true,
    );
    await append(store, null, note("a"));
    same("events", await idsIn(store, null), ["a"]);
  },
  async "a transaction commits once, and not after it has ended"(store) {
    const add = (to: Transaction, id: string) => to.commit({ append: [{ ledger: null, events: [note(id)] }] });
    await store.transact(async (transaction) => {
      await add(transaction, "a");
      await refused("second commit", add(transaction, "b"));
    });
    await refused("late commit", add(await store.transact(async (transaction) => transaction), "c"));
    same("events", await idsIn(store, null), ["a"]);
  },
  async "chats, where the store keeps them, lie apart from tasks, and a replaced one fits no earlier cursor"(store) {
    const { chats } = store;
    if (!chats) return;
    await chats.transact(async (transaction) => {
      await transaction.append("one", [note("a"), note("b", 2)]);
      await transaction.keep("kept.json", "kept");
      await transaction.writeView("view.json", "view");
    });
    same("chats and tasks", [await chats.list(), await store.tasks()], [["one"], []]);
    same("files", await Promise.all(["kept.json", "view.json", "none"].map((path) => chats.readView(path))), [
      "kept",
      "view",
      null,
    ]);
    const { events, cursor } = await chats.read("one");
    same("pages", [ids(events), (await chats.read("one", cursor)).events], [["a", "b"], []]);
    await chats.transact((transaction) => transaction.replace("one", [note("c"), note("d", 2), note("e", 3)]));
    const page = await chats.read("one", cursor);
    same("replaced", [ids(page.events), page.fromStart], [["c", "d", "e"], true]);
  },
  async "a rewrite, where the store has one, reaches ledgers and files, and fits no earlier cursor"(store) {
    if (!store.texts) return;
    await append(store, A, note("a", 1, "before"));
    await commit(store, { files: ["before", "doomed"].map((text) => ({ path: `exports/${text}.md`, text })) });
    const { cursor } = await store.read(A);
    await store.texts.rewrite(({ text }) => (text === "doomed" ? null : text.replace("before", "since!")));
    const page = await store.read(A, cursor);
    same("ledger", [page.events, page.fromStart], [[note("a", 1, "since!")], true]);
    same(
      "files",
      [await store.readFile("exports/before.md"), await store.readFile("exports/doomed.md")],
      ["since!", null],
    );
  },
  async "changing an event after its commit does not change the ledger"(store) {
    const event = note("a");
    await append(store, null, event);
    event.text = "changed";
    same("events", (await store.read(null)).events, [note("a")]);
  },
};

/** What every `Store` must do, for any test runner: `for (const { name, run } of storeContract) test(name, () => run(open))`. */
export const storeContract: readonly StoreCase[] = Object.entries(cases).map(([name, check]) => ({
  name,
  run: async (open) => check(await open()),
}));
