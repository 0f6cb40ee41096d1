const WIDTH = 16;

/** Works through `items` a few at a time, which bounds open files and memory. Nothing still runs when it fails. */
export async function inParallel<T>(
  items: T[],
  work: (item: T) => Promise<void>,
  width: number = WIDTH,
): Promise<void> {
  const queue = items.values();
  const failures: unknown[] = [];
  async function worker() {
    for (const item of queue) {
      await work(item).catch((error) => failures.push(error));
      if (failures.length > 0) return;
    }
  }
  await Promise.all(Array.from({ length: Math.min(width, items.length) }, worker));
  if (failures.length > 0) throw failures[0];
}
