import type { Turn } from "@agentpack/core";
import type { JSX } from "preact";
import { REPOSITORY } from "../model/types.ts";
import { ENDING, OUTCOME } from "./looks.ts";
import { Opener } from "./opener.tsx";
import { Badge, Chips, Words } from "./parts.tsx";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

export const requestOf = ({ request }: Turn): string => request ?? "(The request was not recorded.)";

/** What followed a request. In a list, long texts are cut. */
export function TurnFacts({ turn, whole }: { turn: Turn; whole?: boolean }): JSX.Element {
  const { following, files, checks, commits, effects, account } = turn;
  const text = whole ? "text" : "text clamp";
  return (
    <>
      {following && <small class={text}>Following “{following}”</small>}
      {!whole && <Chips label="Edited" names={files} />}
      {checks.map(({ command, family, outcome, result }) => (
        <p key={`${family} ${command}`} class="chips" title={result}>
          <Badge look={OUTCOME[outcome]}>
            {family} {outcome}
          </Badge>
          <code class={text}>{command}</code>
        </p>
      ))}
      {[...commits.map(({ id, subject }) => `Committed ${id} ${subject}`), ...effects].map((effect) => (
        <small key={effect}>{effect}</small>
      ))}
      {account && (
        <p class={`account ${text}`}>
          <Words text={account} />
        </p>
      )}
    </>
  );
}

export function TurnRow({ turn, running }: { turn: Turn; running: boolean }): JSX.Element {
  const [look, word] = ENDING[turn.ending ?? (running ? "working" : "never")];
  return (
    <li class="turn">
      <time dateTime={turn.at}>{CLOCK.format(new Date(turn.at))}</time>
      <div>
        <p class="request text clamp">{requestOf(turn)}</p>
        <TurnFacts turn={turn} />
        <p class="meta">
          <Badge look={look}>{word}</Badge>
          <Opener task={REPOSITORY} id={turn.id}>
            <span class="more">{turn.files.length > 0 ? "Show the diff" : "Show in full"}</span>
          </Opener>
        </p>
      </div>
    </li>
  );
}
