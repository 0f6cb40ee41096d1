const sortKeys = (_key: string, value: unknown): unknown =>
  typeof value === "object" && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** Throws unless both are the same JSON, whatever the order of keys. */
export function same(what: string, actual: unknown, expected: unknown): void {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value, sortKeys));
  if (got !== wanted) throw new Error(`${what}: expected ${wanted}, got ${got}`);
}

/** Throws unless the promise rejects, and returns its reason. */
export function refused(what: string, promise: Promise<unknown>): Promise<unknown> {
  return promise.then(
    () => Promise.reject(new Error(`${what}: expected a refusal`)),
    (reason: unknown) => reason,
  );
}
