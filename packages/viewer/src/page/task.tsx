import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { REPOSITORY, type TaskView } from "../model/types.ts";
import { Brief, Lanes, PlanCard } from "./brief.tsx";
import { Changes } from "./change.tsx";
import { TaskChats } from "./chats.tsx";
import { Checks, Claims } from "./checks.tsx";
import { snapshot, useAnswer } from "./data.ts";
import { Findings } from "./findings.tsx";
import { STATUS, TRUST } from "./looks.ts";
import { Badge, counted, folderName, Icon, Time, Waiting, Words } from "./parts.tsx";
import { Records, Sources } from "./records.tsx";
import { ResumeCard } from "./resume.tsx";
import { Timeline } from "./timeline.tsx";

function Heading({ id, project, title, passport, root, events }: TaskView): JSX.Element {
  return (
    <div class="heading">
      <p class="meta crumbs">
        {snapshot ? <span>{project}</span> : <a href="#tasks">{project}</a>} / <code>{id}</code>
      </p>
      <h1>{title}</h1>
      <p class="meta">
        {passport && <Badge look={STATUS[passport.status]}>{passport.status}</Badge>}
        <span title={root}>
          <Icon shape="folder" /> {folderName(root)}
        </span>
        {passport?.branch && (
          <span>
            <Icon shape="branch" /> {passport.branch}
          </span>
        )}
        {passport && passport.risk !== "unknown" && <span>{passport.risk} risk</span>}
        {passport?.tags.map((tag) => (
          <span key={tag}>#{tag}</span>
        ))}
        <span>{counted(events, "event")}</span>
        {passport && <Time ts={passport.updatedAt} />}
      </p>
    </div>
  );
}

function Verdict({ trust: { level, headline, detail }, passport }: TaskView): JSX.Element {
  const [tone, shape] = TRUST[level];
  const { status = "unknown", summary } = passport?.verification ?? {};
  return (
    <section class={`verdict ${tone}`} aria-label="Verdict" aria-live="polite">
      <span class="seal">
        <Icon shape={shape} />
      </span>
      <div>
        <h2>{headline}</h2>
        <p>
          <Words text={detail} />
        </p>
        {passport?.blockedReason && (
          <p class="text">
            <b>Blocked</b> {passport.blockedReason}
          </p>
        )}
        {(status !== "unknown" || passport?.closedAt) && (
          <p class="text">
            <b>{passport?.closedAt ? "Verification on closing" : "Verification, by someone's word"}</b> {status}
            {summary && `: ${summary}`}
          </p>
        )}
      </div>
    </section>
  );
}

export function TaskPage({ id }: { id: string }): JSX.Element {
  const { value: task, error } = useAnswer("task", { task: id });
  useEffect(() => {
    if (task) document.title = `${task.title} · Agentpack`;
  }, [task?.title]);
  if (!task) return <Waiting error={error} />;
  return (
    <>
      <Heading {...task} />
      <Verdict {...task} />
      <div class="columns">
        <div>
          <Brief {...task} />
          {task.plan && <PlanCard {...task.plan} />}
          {task.passport && <Lanes {...task.passport} />}
        </div>
        <div>
          <Checks task={task.id} checks={task.checks} />
          <Claims claims={task.claims} />
          <Findings findings={task.findings} />
        </div>
      </div>
      <Changes task={task.id} />
      <Timeline task={task.id} timeline={task.timeline} />
      <div class="columns">
        <div>
          <Sources {...task} />
        </div>
        <div>
          <Records {...task} />
        </div>
      </div>
      {(snapshot || task.id !== REPOSITORY) && <TaskChats task={task.id} />}
      <ResumeCard task={task.id} />
    </>
  );
}
