import type { Finding } from "@agentpack/core";
import type { JSX } from "preact";
import { Card, Icon, Words } from "./parts.tsx";

/** The verdict beside it has said this one. */
export const isWorthSaying = ({ code }: Finding): boolean => code !== "stale-evidence";

export function Findings({ findings }: { findings: Finding[] }): JSX.Element | null {
  const shown = findings.filter((finding) => isWorthSaying(finding) && finding.code !== "unproven-claim");
  if (shown.length === 0) return null;
  return (
    <Card title="Findings" aside={shown.length}>
      <ul class="flags roomy">
        {shown.map(({ code, message, hint }) => (
          <li key={message}>
            <Icon shape="alert" />
            <span>
              <b>{code}</b> <Words text={message} />
              <small>
                <Words text={hint} />
              </small>
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
