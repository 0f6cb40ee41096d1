import type { SessionMode, SessionModeState } from "@agentclientprotocol/sdk";

export const MODES = ["ask", "plan", "build"] as const;
type Mode = (typeof MODES)[number];

const DESCRIBED: Record<Mode, Omit<SessionMode, "id">> = {
  ask: { name: "Ask", description: "Answers a question. Changes no file." },
  plan: { name: "Plan", description: "Researches a request and stores a plan. Changes no file." },
  build: { name: "Build", description: "Carries out a request or the stored plan, after asking for permission." },
};

export function modeState(currentModeId: Mode): SessionModeState {
  return { currentModeId, availableModes: MODES.map((id) => ({ id, ...DESCRIBED[id] })) };
}
