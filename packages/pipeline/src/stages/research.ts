import { AgentpackError, oneLine } from "@agentpack/core";
import * as v from "valibot";
import { splitReply, summaryOf } from "../reply.ts";
import type { Specialist, Stage, Tools } from "./stage.ts";
import { inTeam } from "./team.ts";

const MAX_SOURCES = 20;
const sourcesSchema = v.object({ sources: v.array(v.object({ path: v.string(), summary: v.string() })) });

async function investigate(tools: Tools, specialist?: Specialist): Promise<string> {
  const reply = await tools.agent("research", { Request: tools.passport.objective }, specialist);
  const { prose, value } = splitReply(reply);
  if (!v.is(sourcesSchema, value)) return reply;
  const unplaced: string[] = [];
  for (const [at, { path, summary }] of value.sources.entries()) {
    try {
      if (at < MAX_SOURCES) await tools.pack.recordSource({ path, summary });
      else unplaced.push(`- ${oneLine(path)}: ${oneLine(summary)}`);
    } catch (error) {
      if (!(error instanceof AgentpackError)) throw error;
      unplaced.push(`- ${oneLine(path)}: ${oneLine(summary)} (${error.message})`);
    }
  }
  return [prose || reply, unplaced.join("\n")].join("\n\n").trim();
}

export const research: Stage = {
  role: "scout",
  agent: "planning",
  async run(_, tools) {
    const { team } = tools.options;
    const reports = team && (await inTeam(tools, "research", team, (one) => investigate(tools, one), String));
    const content =
      reports?.map(({ name, report }) => `## ${name}\n\n${report}`).join("\n\n") ?? (await investigate(tools));
    const { event } = await tools.pack.addEvidence({ kind: "research", content, family: "other" });
    return { summary: summaryOf(content, "The research is stored."), progress: { next: "plan", research: event.id } };
  },
};
