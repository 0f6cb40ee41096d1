const FIRST_MS = 150;

/**
 * Says when long work should save what it has done, since a hook's process may end at any moment. Each wait is twice
 * the last: about half of the work is saved whenever it ends, and work that runs to its end saves only a few times.
 */
export function milestones(): () => boolean {
  let wait = FIRST_MS;
  let next: number | undefined;
  return () => {
    const now = performance.now();
    next ??= now + wait;
    if (now < next) return false;
    wait *= 2;
    next = now + wait;
    return true;
  };
}
