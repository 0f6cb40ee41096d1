/** What `work` gives, or null if that takes longer than `ms`. The work itself goes on. */
export function within<Value>(ms: number, work: Promise<Value>): Promise<{ value: Value } | null> {
  if (!Number.isFinite(ms)) return work.then((value) => ({ value }));
  return new Promise((done, fail) => {
    const timer = setTimeout(done, Math.max(0, ms), null);
    work.then((value) => done({ value }), fail).finally(() => clearTimeout(timer));
  });
}
