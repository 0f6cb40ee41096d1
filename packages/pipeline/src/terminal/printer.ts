import { styleText } from "node:util";
import { oneLine, plainText } from "@agentpack/core";
import type { PipelineEvent } from "../events.ts";
import { liveLine } from "./live-line.ts";

interface Printer {
  print(event: PipelineEvent): void;
  /** Takes the live line away. */
  stop(): void;
}

const say = (text: string) => process.stdout.write(`${text}\n`);
const indented = (text: string, lead: string) => plainText(text).trimEnd().replace(/^/gm, lead);

function paint(style: "green" | "red" | "bold" | "dim", text: string): string {
  return process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text) : text;
}

export const jsonPrinter = (verbose: boolean): Printer => ({
  print(event) {
    if (verbose || event.type !== "agent") say(JSON.stringify(event));
  },
  stop() {},
});

function headingOf({ stage, round, agent, model }: PipelineEvent & { type: "stage-start" }): string {
  const who = agent ? ` [${agent}${model ? `, ${oneLine(model, 60)}` : ""}]` : "";
  return `${stage}${round ? `, round ${round}` : ""}${who}`;
}

function resultText({ outcome, message, worktree }: PipelineEvent & { type: "result" }): string {
  if (outcome === "answered" || outcome === "ready") return plainText(message);
  const verdict = paint(outcome === "blocked" ? "red" : "bold", `Result: ${outcome}.`);
  return `${verdict} ${oneLine(message)}${worktree ? `\nWorktree: ${oneLine(worktree)}` : ""}`;
}

/** A heading and a paragraph for each stage. On a terminal, a live line shows the stage under way. */
export function textPrinter(verbose: boolean): Printer {
  const live = liveLine();
  let heading = "";
  return {
    stop: live.stop,
    print(event) {
      live.clear();
      if (event.type === "task") say(`Task ${oneLine(event.task)}`);
      if (event.type === "warning") process.stderr.write(`${oneLine(`Warning: ${event.message} ${event.hint}`)}\n`);
      if (event.type === "result") say(resultText(event));
      if (event.type === "stage-start") {
        heading = headingOf(event);
        if (!live.start(heading) || verbose) process.stderr.write(`Starting ${heading}\n`);
      }
      if (event.type === "agent") {
        const lead = `  ${event.specialist ? `${event.specialist} ` : ""}${event.kind === "tool" ? ">" : "|"} `;
        if (verbose) process.stderr.write(`${indented(event.text, lead)}\n`);
        live.detail(oneLine(event.text, 200));
      }
      if (event.type === "stage-end") {
        live.stop();
        if (event.stage === "ask") return;
        const mark = event.ok ? paint("green", "done") : paint("red", "failed");
        say(`${paint("bold", heading)} ${mark} ${paint("dim", `in ${Math.round(event.durationMs / 1000)} s`)}`);
        say(indented(oneLine(event.summary), "  "));
      }
    },
  };
}
