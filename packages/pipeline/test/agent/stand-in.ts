import { mkdirSync, writeFileSync } from "node:fs";
import { folder, tempDir } from "#kit";
import { type Asked, type Driven, drive, type Settled } from "./kit.ts";

const PRELUDE = `#!${process.execPath}
const fs = require("node:fs");
const { spawn } = require("node:child_process");
const print = (...events) => { for (const event of events) console.log(JSON.stringify(event)); };
const answer = (result) => print({ type: "result", subtype: "success", is_error: false, result });
const hang = () => setTimeout(() => {}, 110000);
`;

export interface StandIn extends ReturnType<typeof folder> {
  start(request?: Partial<Asked>, env?: Record<string, string>): Driven;
  run(request?: Partial<Asked>, env?: Record<string, string>): Promise<Settled>;
}

/** A folder to work in, and a PATH that holds only this script under a client's name. */
export function standIn(script: string, program = "claude"): StandIn {
  const place = folder(tempDir());
  for (const name of ["bin", "tmp"]) mkdirSync(place.path(name));
  writeFileSync(place.path("bin", program), PRELUDE + script, { mode: 0o755 });
  const start: StandIn["start"] = (request, env) =>
    drive({ cwd: place.root, ...request }, { PATH: place.path("bin"), TMPDIR: place.path("tmp"), ...env });
  return { ...place, start, run: (request, env) => start(request, env).settled as Promise<Settled> };
}
