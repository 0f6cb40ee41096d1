import type { ContentBlock, StopReason } from "@agentclientprotocol/sdk";
import type { Settings } from "../options.ts";
import { redactorOf } from "../redacted.ts";
import { FINISHED, runPipeline } from "../run.ts";
import { protocolError } from "./errors.ts";
import { intentOf } from "./intent.ts";
import { askToWrite, type Editor } from "./permission.ts";
import { createProgress } from "./progress.ts";
import { readPrompt } from "./prompt.ts";
import { type Session, saveSession } from "./session.ts";

/** Answers one prompt. It settles only once the run has unwound, so `cancelled` means that no process is left. */
export async function runTurn(
  session: Session,
  prompt: ContentBlock[],
  { settings, editor, stop }: { settings: Settings; editor: Editor; stop: AbortController },
): Promise<StopReason> {
  const { signal } = stop;
  const request = readPrompt(prompt, session.roots);
  const redact = await redactorOf(session.project);
  const intent = await intentOf(session, request);

  // Saved as the run goes, so that a killed process loses neither the history nor the link to its task.
  let saving = Promise.resolve();
  const save = () => {
    saving = saving.then(() => saveSession(session));
  };
  const progress = createProgress(editor.send, (entry) => {
    session.history.push(entry);
    save();
  });
  session.history.push({ type: "user", text: redact(request) });

  try {
    signal.throwIfAborted();
    if ("reply" in intent) progress.say(intent.reply);
    else {
      const { outcome, task } = await runPipeline({
        ...settings,
        ...intent,
        cwd: session.cwd,
        signal,
        onEvent(event) {
          if (event.type === "task") {
            session.task = event.task;
            save();
          }
          progress.show(event);
        },
        async mayWrite(what) {
          const answer = await askToWrite(editor, redact(what), signal);
          if (answer === "cancelled") stop.abort();
          signal.throwIfAborted();
          return answer === "allowed";
        },
      });
      if (FINISHED.includes(outcome)) session.finished = task;
    }
    return signal.aborted ? "cancelled" : "end_turn";
  } catch (error) {
    if (signal.aborted) {
      progress.interrupt("Cancelled.");
      return "cancelled";
    }
    const failure = protocolError(error, redact);
    progress.interrupt(failure.message);
    throw failure;
  } finally {
    save();
    await saving;
  }
}
