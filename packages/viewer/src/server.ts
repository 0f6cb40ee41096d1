import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { AgentpackError } from "@agentpack/core";
import { answersOf } from "./answers.ts";
import { documentAround, policyFor, safeJson } from "./document.ts";
import { type OpenPack, packsOf } from "./model/packs.ts";

export interface Viewer {
  /** With the token that every request needs. */
  url: string;
  close(): Promise<void>;
}

interface Reply {
  status: number;
  type: "text/html" | "application/json" | "text/plain";
  body: string;
}

const HOST = "127.0.0.1";

const refusal = (status: number, body: string): Reply => ({ status, type: "text/plain", body: `${body}\n` });
const digest = (text: string): Buffer => createHash("sha256").update(text).digest();

function failure(error: unknown): Reply {
  const known = error instanceof AgentpackError;
  const { code, hint } = known ? error : { code: "internal", hint: "Run `agentpack doctor`." };
  const message = error instanceof Error ? error.message : String(error);
  const status = !known ? 500 : code.startsWith("unknown-") ? 404 : 400;
  return { status, type: "application/json", body: safeJson({ error: { code, message, hint } }) };
}

/** Serves the page on this machine only. `port` is by default any free one. */
export async function serveViewer(open: OpenPack, { port = 0 }: { port?: number } = {}): Promise<Viewer> {
  const packs = packsOf(open);
  await packs.project();
  const answer = answersOf(packs);
  const token = randomBytes(24).toString("base64url");
  const headers = {
    "content-security-policy": `${policyFor("'self'")}; frame-ancestors 'none'`,
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cache-control": "no-store",
    allow: "GET, HEAD",
  };

  async function reply({ method, url = "", headers: { host = "" }, socket }: IncomingMessage): Promise<Reply> {
    // Another site can point its own name at this address.
    const hosts = [HOST, "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
    if (!hosts.includes(host.toLowerCase())) return refusal(403, "This page answers only to its own address.");
    const [path = "", query] = url.split(/\?(.*)/s);
    const parameters = new URLSearchParams(query);
    if (!timingSafeEqual(digest(parameters.get("token") ?? ""), digest(token))) {
      return refusal(403, "Open the whole address that `agentpack ui` printed, with its token.");
    }
    if (method !== "GET" && method !== "HEAD") return refusal(405, "This page only reads.");
    if (path === "/") return { status: 200, type: "text/html", body: documentAround().join("") };
    const answered = path.startsWith("/api/") ? answer(path.slice("/api/".length), parameters) : undefined;
    return answered
      ? { status: 200, type: "application/json", body: safeJson(await answered) }
      : refusal(404, "Not found.");
  }

  const server = createServer(async (request, response) => {
    const { status, type, body } = await reply(request).catch(failure);
    response.writeHead(status, { ...headers, "content-type": `${type}; charset=utf-8` }).end(body);
  });
  try {
    await once(server.listen(port, HOST), "listening");
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const why =
      code === "EADDRINUSE"
        ? "is in use"
        : code === "ERR_SOCKET_BAD_PORT"
          ? "is not from 0 to 65535"
          : `cannot be used (${code})`;
    throw new AgentpackError(
      "io",
      `Port ${port} ${why}.`,
      "Name another with --port, or leave it out for a free one.",
      { cause },
    );
  }
  // The ledgers are read while the browser starts. A failure shows on the page.
  setImmediate(() => answer("version", new URLSearchParams())?.catch(() => {}));
  return {
    url: `http://${HOST}:${(server.address() as AddressInfo).port}/?token=${token}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
