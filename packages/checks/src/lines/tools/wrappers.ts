import type { Names } from "../flags.ts";
import type { Flags } from "./tool.ts";

/** A program that runs the command in its arguments. */
export interface Wrapper extends Pick<Flags, "values" | "dirs" | "narrows"> {
  /** How many operands of its own come first. */
  operands?: number;
  afterDashes?: true;
  /** A single argument is a shell line. */
  takesLine?: true;
  /** Flags with which it does not run the command. */
  inert?: Names;
  /** Always, or with these flags, its exit code is not the command's own. */
  opaque?: true | Names;
  detaches?: true | Names;
}

const npx: Wrapper = { values: "-p --package", dirs: "--prefix", narrows: "-w --workspace", takesLine: true };
const pnpm: Wrapper = { values: "--package", dirs: "-C --dir", narrows: "--filter -F", opaque: "--no-bail" };
const uv: Wrapper = {
  values: "--with --from --python -p --extra --group --env-file --project --with-requirements",
  dirs: "--directory",
  narrows: "--package",
};

export const WRAPPERS: Record<string, Wrapper> = {
  npx,
  "npm exec": npx,
  "npm x": npx,
  pnpx: pnpm,
  "pnpm exec": pnpm,
  "pnpm dlx": pnpm,
  "yarn exec": { dirs: "--cwd" },
  "yarn dlx": { values: "-p" },
  bunx: { values: "-p --package" },
  "bun x": { values: "-p --package" },
  corepack: {},
  c8: { values: "-r --reporter" },
  nyc: { values: "-r --reporter" },
  "cross-env": {},
  dotenv: { values: "-e", afterDashes: true },
  uvx: uv,
  "uv run": uv,
  "poetry run": { dirs: "-C --directory" },
  "pipenv run": {},
  "pipx run": { values: "--spec" },
  "pdm run": {},
  "hatch run": {},
  "conda run": { values: "-n --name -p --prefix", dirs: "--cwd" },
  "coverage run": { values: "--source --rcfile --include --omit" },
  "bundle exec": {},
  "mise exec": { afterDashes: true, dirs: "-C --cd" },
  "mise x": { afterDashes: true, dirs: "-C --cd" },
  "agentpack run": { values: "--family --task --role --key", dirs: "--root", takesLine: true },
  env: { values: "-u --unset", dirs: "-C --chdir", opaque: "-S --split-string" },
  // With `--preserve-status`, a run that was cut short may exit with 0.
  timeout: { operands: 1, values: "-s --signal -k --kill-after", opaque: "--preserve-status" },
  time: { values: "-f --format -o --output" },
  nice: { values: "-n --adjustment" },
  stdbuf: { values: "-i -o -e" },
  sudo: { values: "-u --user -g --group", dirs: "-D --chdir", inert: "-l -v -e", detaches: "-b --background" },
  nohup: {},
  setsid: { detaches: true },
  flock: { operands: 1, values: "-w --timeout", opaque: "-E --conflict-exit-code" },
  "xvfb-run": { values: "-s --server-args -n" },
  command: { inert: "-v -V" },
  builtin: {},
  exec: { values: "-a" },
  watch: { values: "-n --interval", opaque: true, takesLine: true },
};

/** They run lines that are not read here, so their exit code may be anything's. */
export const FOREIGN_SHELLS: ReadonlySet<string> = new Set(
  "pwsh powershell cmd fish csh tcsh nu ssh su script xargs".split(" "),
);
