const MAX_SLUG = 32;

export const wordsOf = (text: string): string[] =>
  text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? [];

/** The ASCII words of a title, safe in a folder or branch name everywhere. Empty if it has none. */
export function slugOf(title: string): string {
  const slug = wordsOf(title).join("-");
  if (slug.length <= MAX_SLUG) return slug;
  const end = slug.lastIndexOf("-", MAX_SLUG);
  return slug.slice(0, end > 0 ? end : MAX_SLUG);
}

export const slugOfId = (id: string): string => /^task_\d{8}_(.+)_[^_]+$/.exec(id)?.[1] ?? id.slice("task_".length);

export function taskId(date: Date, title: string, random: string): string {
  return `task_${date.toISOString().slice(0, 10).replaceAll("-", "")}_${slugOf(title) || "task"}_${random}`;
}
