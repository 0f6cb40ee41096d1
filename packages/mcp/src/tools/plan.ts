import { inputs, oneLine, type PlanResult } from "@agentpack/core";
import { type Operation, operation } from "../tool.ts";
import { advice, rows } from "../wording.ts";

function summary({ plan: { steps }, findings }: PlanResult, start: string): string[] {
  const done = steps.filter(({ status }) => status === "completed").length;
  return [`${start} (${done} of ${steps.length} done).`, ...findings.map(advice)];
}

export const planActions: Record<string, Operation> = {
  plan_set: operation(inputs.setPlan, ["plan"], async (pack, input) =>
    summary(await pack.setPlan(input), "Stored the plan").join("\n"),
  ),
  plan_show: operation(inputs.plan, [], async (pack) => {
    const result = await pack.plan();
    const { goal, steps, files, assumptions, risks, validation, notes } = result.plan;
    const lines = [
      `Goal: ${goal}`,
      ...steps.map(({ text, status, role }, i) => `${i + 1}. (${status}${role ? `, ${role}` : ""}) ${text}`),
      ...Object.entries({ files, assumptions, risks, validation, notes })
        .filter(([, items]) => items.length > 0)
        .map(([name, items]) => `${name}: ${items.join("; ")}`),
    ].map((line) => oneLine(line));
    return rows([...summary(result, "Plan"), ...lines], "`agentpack plan show` prints it all.").join("\n");
  }),
  plan_step: operation(inputs.updateStep, ["step", "status", "assign"], async (pack, input) => {
    const result = await pack.updateStep(input);
    const now = result.plan.steps[input.step - 1];
    return summary(result, `Step ${input.step}: ${[now?.status, now?.role].filter(Boolean).join(", ")}`).join("\n");
  }),
  plan_export: operation(inputs.exportPlan, [], async (pack) => {
    const { markdown } = await pack.exportPlan();
    return rows(markdown.trimEnd().split("\n"), "`agentpack plan export` prints it all.").join("\n");
  }),
};
