import type { Step } from "./replies.ts";
import type { Script } from "./server.ts";

/** A stage's steps. `hang` leaves the request unanswered. */
export type Play = () => (Step | "hang")[];

export const stageOf = (body: string): string | undefined => /# Stage: ([\w-]+)/.exec(body)?.[1];

export const saying = (prose: string, value: object): Step => ({
  text: `${prose}\n\n\`\`\`json\n${JSON.stringify(value)}\n\`\`\``,
});

/** Answers by the stage that the prompt names. Each stage is a fresh chat, so its tool results count its steps. */
export function byStage(plays: Record<string, Play>): Script {
  return (body) => {
    const stage = stageOf(body) ?? "";
    const taken = body.match(/"type":"(?:tool_result|\w+_call_output)"/g)?.length ?? 0;
    const step = plays[stage]?.()[taken] ?? { error: `The script has no step ${taken + 1} for the stage "${stage}".` };
    return step === "hang" ? new Promise(() => {}) : step;
  };
}
