import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { AgentpackError, oneLine, type Place } from "@agentpack/core";
import { toText } from "../files/raw-path.ts";
import { git, records } from "../repository/native.ts";

/** The settings and variables by which the user reaches remotes. */
const SETTINGS = "^(credential|http|url|ssh|protocol)\\.|^core\\.(sshcommand|askpass|gitproxy)$";
const VARIABLES = /^GIT_(?:SSH|ASKPASS|SSL_|HTTP_|PROXY_|ALLOW_PROTOCOL|PROTOCOL_FROM_USER)/i;

const isPath = (address: string): boolean => !/^[^/\\]{2,}:/.test(address);

/** The address behind a remote's name, or the typed one. A path becomes absolute. */
export async function addressOf(place: Place, remote: string, purpose: "push" | "pull"): Promise<string> {
  const args = ["remote", "get-url", ...(purpose === "push" ? ["--push"] : []), "--", remote];
  const named = place.git && (await git(place.root, args));
  const address = named ? toText(named.trim()) : remote;
  if (!isPath(address)) return address;
  const path = resolve(named ? place.root : place.cwd, address);
  if (named || existsSync(path) || existsSync(`${path}.git`)) return path;
  const message = `"${oneLine(remote, 200)}" is neither a remote of this repository, nor an address, nor a folder.`;
  throw new AgentpackError("invalid-input", message, "See the remotes with `git remote -v`.");
}

/** What lets git, run in a repository of ours, reach remotes as it does from the user's. */
export async function accessEnvironment(place: Place): Promise<NodeJS.ProcessEnv> {
  const env: NodeJS.ProcessEnv = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => VARIABLES.test(name)),
  );
  env.GIT_TERMINAL_PROMPT = process.stdin.isTTY ? (process.env.GIT_TERMINAL_PROMPT ?? "1") : "0";
  // All scopes: a conditional include applies to the user's repository, and not to ours.
  const listed = place.git && (await git(place.root, ["config", "-z", "--get-regexp", SETTINGS]));
  const settings = records(listed ?? "").map((setting) => Buffer.from(setting, "latin1").toString());
  let count = Number(process.env.GIT_CONFIG_COUNT) || 0;
  const add = (key: string, value: string) => {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  };
  const keys = new Set(settings.map((setting) => setting.split("\n")[0] ?? ""));
  // These lists add up, and an empty value starts them anew.
  for (const key of keys) if (/\.(?:helper|extraheader)$/.test(key)) add(key, "");
  for (const setting of settings) {
    const [key = "", ...value] = setting.split("\n");
    add(key, value.length > 0 ? value.join("\n") : "true");
  }
  return { ...env, GIT_CONFIG_COUNT: String(count) };
}
