import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import { ChatsPage } from "./chats.tsx";
import { snapshot, useLive, Version } from "./data.ts";
import { RecordDialog } from "./detail.tsx";
import { type Opened, OpenRecord } from "./opener.tsx";
import { OverviewPage } from "./overview.tsx";
import { Badge, Icon, stampOf } from "./parts.tsx";
import { useRoute } from "./route.ts";
import { Search } from "./search.tsx";
import { TaskPage } from "./task.tsx";

function Theme(): JSX.Element {
  const [dark, setDark] = useState(matchMedia("(prefers-color-scheme: dark)").matches);
  const flip = () => {
    document.documentElement.dataset.theme = dark ? "light" : "dark";
    setDark(!dark);
  };
  return (
    <button type="button" class="quiet" onClick={flip} aria-label={`Use the ${dark ? "light" : "dark"} theme`}>
      <Icon shape="half" />
    </button>
  );
}

function App(): JSX.Element {
  const { version, lostAt } = useLive();
  const route = useRoute();
  const chat = route.get("chat") ?? undefined;
  const task = snapshot?.task.id ?? route.get("task");
  const [opened, setOpened] = useState<Opened | null>(null);
  const brand = (
    <>
      <span class="logo">
        <Icon shape="check" />
      </span>
      Agentpack
    </>
  );
  return (
    <Version.Provider value={version}>
      <OpenRecord.Provider value={setOpened}>
        <header class="top">
          {snapshot ? (
            <span class="brand">{brand}</span>
          ) : (
            <>
              <a class="brand" href="#home">
                {brand}
              </a>
              <nav class="segments">
                <a href="#chats" aria-current={Boolean(chat) || route.has("chats")}>
                  Chats
                </a>
                <a href="#tasks" aria-current={Boolean(task) || route.has("tasks")}>
                  Tasks
                </a>
              </nav>
            </>
          )}
          <Search task={task} />
          <span class="liveness" role="status">
            {snapshot && <Badge look={["plain", "clock"]}>As of {stampOf(snapshot.exportedAt)}</Badge>}
            {!snapshot && (
              <Badge look={lostAt ? ["bad", "alert"] : ["good", "dot"]}>{lostAt ? "Not live" : "Live"}</Badge>
            )}
          </span>
          <Theme />
        </header>
        <main tabIndex={-1}>
          {lostAt && (
            <p class="notice bad" role="alert">
              The server does not answer. This is how things stood at {lostAt.toLocaleTimeString()}, and it may no
              longer hold. See that <code>agentpack ui</code> still runs.
            </p>
          )}
          {task ? (
            <TaskPage key={task} id={task} />
          ) : route.has("tasks") ? (
            <OverviewPage />
          ) : (
            <ChatsPage key={chat} chat={chat} asked={Boolean(chat) || route.has("chats")} />
          )}
        </main>
        {opened && <RecordDialog {...opened} onClose={() => setOpened(null)} />}
      </OpenRecord.Provider>
    </Version.Provider>
  );
}

render(<App />, document.body.appendChild(document.createElement("div")));
