import { describeTurn, oneLine, type Turn } from "@agentpack/core";
import { type Command, command } from "../args/command.ts";
import { clock, day, pastTime } from "../format/time.ts";

function grouped(turns: Turn[], key: (turn: Turn) => string): [string, Turn[]][] {
  const groups = new Map<string, Turn[]>();
  for (const turn of turns)
    groups
      .set(key(turn), groups.get(key(turn)) ?? [])
      .get(key(turn))
      ?.push(turn);
  return [...groups];
}

const lines = (turns: Turn[]): string[] =>
  grouped(turns, ({ at }) => day(at)).flatMap(([date, turns]) => [
    date,
    ...grouped(turns, ({ client, chat }) => oneLine(`${client} chat ${chat}`)).flatMap(([chat, turns]) => [
      `  ${chat}`,
      ...turns.flatMap((turn) => [
        `    ${clock(turn.at)}  ${oneLine(turn.id)}`,
        ...describeTurn(turn, 160).map((line) => `      ${line}`),
      ]),
    ]),
  ]);

export const log: Command = command({
  description: "List each turn: what was asked, changed, checked and committed",
  examples: ["log", "log --since tuesday --until tuesday", 'log --since "3 days ago" --file src/pay.ts'],
  flags: {
    since: { description: "Only turns from this day or time on", placeholder: "when" },
    until: { description: "Only turns up to this time, or the end of this day", placeholder: "when" },
    file: { description: "Only turns that changed this file or folder", placeholder: "path" },
    chat: { description: "Only this chat", placeholder: "id" },
    limit: { description: "How many of the latest turns; 30 by default, 0 for all", type: "integer" },
  },
  async run(input, { open }) {
    const [since, until] = [await pastTime(input.since, "since"), await pastTime(input.until, "until")];
    const json = await (await open()).log({ ...input, since, until });
    const none = [since, until, input.file, input.chat].some(Boolean)
      ? "No recorded turn matches."
      : "No turn is recorded here. If you have chatted since the install, `agentpack doctor` says why.";
    const older = "`agentpack import --all` brings in the chats from before the hooks.";
    const earlier = json.more ? ["Earlier turns are left out. `--limit 0` shows all."] : [];
    const text = [...earlier, ...lines(json.turns), "See a turn with its diff: `agentpack show <id>`."].join("\n");
    return { json, text: json.turns.length > 0 ? text : `${none} ${older}` };
  },
});
