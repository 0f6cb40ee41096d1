import {
  type AgentApp,
  type AgentContext,
  type AgentRequestHandler,
  agent,
  type InitializeResponse,
  methods,
  PROTOCOL_VERSION,
} from "@agentclientprotocol/sdk";
import { AgentpackError, oneLine } from "@agentpack/core";
import * as v from "valibot";
import manifest from "../../package.json" with { type: "json" };
import type { Settings } from "../options.ts";
import { protocolError, unknownSession } from "./errors.ts";
import { replayEntry, standing } from "./history.ts";
import { MODES, modeState } from "./modes.ts";
import type { Editor } from "./permission.ts";
import type { Running } from "./running.ts";
import { isSessionId } from "./saved.ts";
import { isFinished, listTasks, loadSession, newSession, type Session, saveSession, taskOf } from "./session.ts";
import { runTurn } from "./turn.ts";

const INITIALIZED: InitializeResponse = {
  protocolVersion: PROTOCOL_VERSION,
  agentInfo: { name: "agentpack-pipeline", title: "Agentpack", version: manifest.version },
  agentCapabilities: {
    loadSession: true,
    promptCapabilities: { embeddedContext: true, image: false, audio: false },
    mcpCapabilities: { http: false, sse: false },
    sessionCapabilities: { list: {}, close: {} },
  },
  // Each agent signs in by itself.
  authMethods: [],
};

function editorOf(client: AgentContext, sessionId: string): Editor {
  // The connection writes in order, so updates precede the response. One fails only when it has closed, ending the run.
  const send: Editor["send"] = (update) =>
    void client.notify(methods.client.session.update, { sessionId, update }).catch(() => {});
  return { client, sessionId, send };
}

function explained<Params, Response>(
  handler: AgentRequestHandler<Params, Response>,
): AgentRequestHandler<Params, Response> {
  return async (context) => {
    try {
      return await handler(context);
    } catch (error) {
      throw protocolError(error);
    }
  };
}

/** The protocol's methods, for one connection. */
export function createApp(settings: Settings, running: Running): AgentApp {
  const sessions = new Map<string, Session>();
  const on = methods.agent.session;

  function find(id: string): Session {
    const session = sessions.get(id);
    if (!session) throw unknownSession(id);
    return session;
  }

  return agent({ name: "agentpack-pipeline" })
    .onRequest(methods.agent.initialize, () => INITIALIZED)
    .onRequest(
      on.new,
      explained(async ({ params }) => {
        const session = await newSession(params.cwd);
        sessions.set(session.id, session);
        return { sessionId: session.id, modes: modeState(session.mode) };
      }),
    )
    .onRequest(
      on.load,
      explained(({ params: { sessionId, cwd }, client }) =>
        running.run(sessionId, async () => {
          // One that is open may have no pack to be saved in.
          const open = sessions.get(sessionId);
          const session = open?.cwd === cwd && isSessionId(sessionId) ? open : await loadSession(sessionId, cwd);
          const passport = await taskOf(session);
          const now = passport ? await standing(session.project.pack, passport, isFinished(session, passport)) : [];
          const { send } = editorOf(client, sessionId);
          for (const update of [...session.history.map(replayEntry), ...now]) send(update);
          sessions.set(sessionId, session);
          return { modes: modeState(session.mode) };
        }),
      ),
    )
    .onRequest(
      on.list,
      explained(async ({ params }) => ({ sessions: await listTasks(params.cwd ?? process.cwd()) })),
    )
    .onRequest(
      on.setMode,
      explained(async ({ params: { sessionId, modeId } }) => {
        const session = find(sessionId);
        if (!v.is(v.picklist(MODES), modeId)) {
          const hint = `Use one of: ${MODES.join(", ")}.`;
          throw new AgentpackError("invalid-input", `There is no mode "${oneLine(modeId, 40)}".`, hint);
        }
        session.mode = modeId;
        if (session.history.length > 0) await saveSession(session);
        return {};
      }),
    )
    .onRequest(
      on.prompt,
      explained(({ params: { sessionId, prompt }, client, signal }) => {
        const session = find(sessionId);
        return running.run(sessionId, async (stop) => {
          signal.addEventListener("abort", () => stop.abort(), { once: true });
          return {
            stopReason: await runTurn(session, prompt, { settings, editor: editorOf(client, sessionId), stop }),
          };
        });
      }),
    )
    .onRequest(on.close, async ({ params }) => {
      await running.stop(params.sessionId);
      sessions.delete(params.sessionId);
      return {};
    })
    .onNotification(on.cancel, ({ params }) => void running.stop(params.sessionId));
}
