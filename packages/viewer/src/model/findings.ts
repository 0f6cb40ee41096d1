import type { Finding, TaskSummary } from "@agentpack/core";

/** An agent needs a task's id, and a person its title. Hints keep the ids, since they hold commands. */
export function withTitles(findings: Finding[], tasks: TaskSummary[]): Finding[] {
  const titled = (id: string) => {
    const title = tasks.find((task) => task.id === id)?.title;
    return title ? `“${title}”` : id;
  };
  return findings.map((finding) => ({
    ...finding,
    message: finding.message.replace(/(?<![\w/\\])task_[\w-]+/g, titled),
  }));
}
