import type { Evidence, JudgedClaim } from "@agentpack/core";
import type { JSX } from "preact";
import { checkLook, VERDICT } from "./looks.ts";
import { Opener } from "./opener.tsx";
import { Badge, Card, Chips, Empty, Words } from "./parts.tsx";

const ORIGINS: Partial<Record<Evidence["origin"], string>> = {
  imported: "imported, not seen here",
  transcript: "from a transcript",
  reported: "someone's word",
};

const rankOf = (check: Evidence): number => ["bad", "warn", "plain", "good"].indexOf(checkLook(check)[0][0]);

/** What the badge leaves unsaid, and the files that made it stale. */
export function CheckFacts({ check }: { check: Evidence }): JSX.Element {
  const { family, outcome, freshness, changedSince, why, dir, origin, partial, exitCode, docsOnly, atEnd } = check;
  const facts = [
    `${family} ${outcome === "unknown" ? "had no clear outcome" : outcome}`,
    why ?? (outcome === "failed" && exitCode !== null && `exit ${exitCode}`),
    dir !== "." && `in ${dir}`,
    partial,
    ORIGINS[origin],
    {
      fresh: atEnd ? "on the files that the task ended with" : "on these files",
      unknown: "not bound to any files",
      stale: changedSince.length === 0 && "on other content",
    }[freshness],
  ];
  return (
    <>
      <small>{facts.filter(Boolean).join(" · ")}</small>
      <Chips label={docsOnly ? "Only documentation changed since" : "Changed since"} names={changedSince} />
    </>
  );
}

export function Checks({ task, checks }: { task: string; checks: Evidence[] }): JSX.Element {
  return (
    <Card title="Checks">
      {checks.length === 0 && <Empty text="None yet. Run one with `agentpack run -- npm test`." />}
      <ul class="rows judged">
        {checks
          .toSorted((a, b) => rankOf(a) - rankOf(b))
          .map((check) => {
            const [look, word] = checkLook(check);
            return (
              <li key={check.id}>
                <Badge look={look}>{word}</Badge>
                <div>
                  <Opener task={task} id={check.id}>
                    <code class="command">{check.command ?? check.kind ?? "output"}</code>
                  </Opener>
                  <CheckFacts check={check} />
                </div>
              </li>
            );
          })}
      </ul>
    </Card>
  );
}

export function Claims({ claims }: { claims: JudgedClaim[] }): JSX.Element | null {
  if (claims.length === 0) return null;
  return (
    <Card title="Claims">
      <ul class="rows judged">
        {claims.map(({ family, outcome, verdict, note, reason, gaps }) => (
          <li key={family}>
            <Badge look={VERDICT[verdict]}>{verdict}</Badge>
            <div>
              {outcome ? `“${family} ${outcome}”` : `No claim about ${family}`}
              {note && <span class="muted"> {note}</span>}
              {[reason, ...gaps].map((text) => (
                <small key={text}>
                  <Words text={text} />
                </small>
              ))}
            </div>
          </li>
        ))}
      </ul>
    </Card>
  );
}
