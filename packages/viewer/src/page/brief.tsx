import type { Passport, Plan } from "@agentpack/core";
import type { JSX } from "preact";
import type { TaskView } from "../model/types.ts";
import { LANE, STEP } from "./looks.ts";
import { Badge, Card, Empty, Icon } from "./parts.tsx";

const ROLES = ["scout", "builder", "reviewer", "archivist"] as const;

const List = ({ items }: { items: string[] }): JSX.Element => (
  <ul class="bullets">
    {items.map((item) => (
      <li key={item}>{item}</li>
    ))}
  </ul>
);

export function Brief({ objective, nextActions, passport, progress }: TaskView): JSX.Element {
  const { constraints = [], writeScope = [], closedAt } = passport ?? {};
  return (
    <Card title="Objective">
      <p class="lead text">{objective}</p>
      <dl>
        {progress && (
          <>
            <dt>Status</dt>
            <dd class="text">{progress}</dd>
          </>
        )}
        {!closedAt && (
          <>
            <dt>Next</dt>
            <dd>{nextActions.length > 0 ? <List items={nextActions} /> : <Empty text="None is set." />}</dd>
          </>
        )}
        {constraints.length > 0 && (
          <>
            <dt>Constraints</dt>
            <dd>
              <List items={constraints} />
            </dd>
          </>
        )}
        {writeScope.length > 0 && (
          <>
            <dt>Write scope</dt>
            <dd class="chips">
              {writeScope.map((path) => (
                <code key={path}>{path}</code>
              ))}
            </dd>
          </>
        )}
      </dl>
    </Card>
  );
}

export function PlanCard({ goal, steps, stale, validation, risks }: Plan): JSX.Element {
  const done = steps.filter(({ status }) => status === "completed").length;
  const aside = (
    <>
      {stale && <Badge look={["warn", "clock"]}>stale</Badge>} {done} of {steps.length} done
    </>
  );
  return (
    <Card title="Plan" aside={aside}>
      <p class="muted text">{goal}</p>
      <ol class="steps">
        {steps.map(({ text, status, role }, at) => (
          <li key={at} class={status}>
            <span class={`mark ${STEP[status][0]}`}>
              <Icon shape={STEP[status][1]} />
            </span>
            <span class="text">{text}</span>
            <small>{[role, status.replace("-", " ")].filter(Boolean).join(" · ")}</small>
          </li>
        ))}
      </ol>
      {validation.length + risks.length > 0 && (
        <dl>
          {validation.length > 0 && (
            <>
              <dt>Validation</dt>
              <dd>
                <List items={validation} />
              </dd>
            </>
          )}
          {risks.length > 0 && (
            <>
              <dt>Risks</dt>
              <dd>
                <List items={risks} />
              </dd>
            </>
          )}
        </dl>
      )}
    </Card>
  );
}

export function Lanes({ roles }: Passport): JSX.Element | null {
  if (!ROLES.some((role) => roles[role])) return null;
  return (
    <Card title="Role lanes">
      <ul class="lanes">
        {ROLES.map((role) => {
          const { status = "pending", summary } = roles[role] ?? {};
          return (
            <li key={role} class="lane">
              <b>{role}</b>
              <Badge look={LANE[status]}>{status}</Badge>
              <span class="text clamp muted" title={summary}>
                {summary}
              </span>
            </li>
          );
        })}
      </ul>
    </Card>
  );
}
