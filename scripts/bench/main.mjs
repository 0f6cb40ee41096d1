// Times the built command against `node -e 0` or git. Each file in scenarios/ is one row;
// harness.mjs says what it exports.
import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { runScenario } from "./harness.mjs";
import { describeMachine, heading, row } from "./report.mjs";
import { openSandbox } from "./sandbox.mjs";

const SCENARIOS = new URL("scenarios/", import.meta.url);
const NAMES = readdirSync(SCENARIOS)
  .filter((file) => file.endsWith(".mjs"))
  .map((file) => basename(file, ".mjs"))
  .sort();
const USAGE = `Usage: pnpm bench [--only <scenario>]... [--peers] [--runs <count>] [--keep]\nScenarios: ${NAMES.join(", ")}`;

function readOptions() {
  try {
    const { values } = parseArgs({
      options: {
        only: { type: "string", multiple: true },
        runs: { type: "string", default: "21" },
        peers: { type: "boolean" },
        keep: { type: "boolean" },
        help: { type: "boolean", short: "h" },
      },
    });
    const unknown = values.only?.find((name) => !NAMES.includes(name));
    if (unknown !== undefined) throw new Error(`There is no scenario "${unknown}".`);
    if (!/^[1-9]\d*$/.test(values.runs)) throw new Error("--runs takes a whole number from 1.");
    return { ...values, runs: Number(values.runs) };
  } catch (error) {
    console.error(`${error.message}\n${USAGE}`);
    process.exit(2);
  }
}

async function bench({ only, peers, runs, keep }) {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "agentpack-bench-")));
  if (!keep) process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  // Left to their defaults, these end the process without the clean-up.
  process.on("SIGINT", () => process.exit(130));
  process.on("SIGTERM", () => process.exit(143));

  const files = (only ?? NAMES).map((name) => [name, new URL(`${name}.mjs`, SCENARIOS)]);
  if (peers) files.push(["peers", new URL("peers/compare.mjs", import.meta.url)]);
  const byFixture = new Map();
  for (const [name, file] of files) {
    const scenario = { name, ...(await import(file)) };
    if (!only && (scenario.slow || (scenario.peer && !peers))) continue;
    byFixture.set(scenario.fixture, [...(byFixture.get(scenario.fixture) ?? []), scenario]);
  }

  console.log(describeMachine());
  console.log(`Medians of up to ${runs} runs, each beside one of its baseline, with only PATH and a scratch HOME set.`);
  for (const [fixture, scenarios] of byFixture) {
    const sandbox = openSandbox(mkdtempSync(join(scratch, `${fixture.name}-`)));
    if (keep) console.log(`\nKept: ${sandbox.root}`);
    const project = { ...sandbox, ...(await fixture(sandbox)) };
    const timed = scenarios.find(({ table }) => !table);
    console.log(`\n${project.description}\n${timed ? `\n${heading(timed)}` : ""}`);
    // Tables come last, so that the timed rows stay under their heading.
    for (const scenario of scenarios.toSorted((a, b) => Boolean(a.table) - Boolean(b.table))) {
      try {
        if (scenario.table) console.log((await scenario.table(project, runs)).join("\n"));
        else console.log(row(scenario, await runScenario(scenario, project, runs)));
      } catch (error) {
        console.error(`${scenario.name} FAILED: ${error.message}`);
        process.exitCode = 1;
      }
    }
  }
}

const options = readOptions();
if (options.help) console.log(USAGE);
else await bench(options);
