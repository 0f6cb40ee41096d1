import { type Command, command } from "../args/command.ts";

export const ui: Command = command({
  description: "Serve a live, read-only web page of the chats and tasks, on this machine only",
  examples: ["ui", "ui --port 4417"],
  flags: { port: { description: "The port to listen on; by default any free one", type: "integer" } },
  ownsTerminal: true,
  async run({ port }, { cwd }) {
    const [{ serveViewer }, { viewedFrom }] = [await import("@agentpack/viewer"), await import("../viewed.ts")];
    // The open server keeps the process alive.
    const { url } = await serveViewer(viewedFrom(cwd), { port });
    return { json: { url }, text: `${url}\nOpen that address in a browser. Ctrl-C stops the page.` };
  },
});
