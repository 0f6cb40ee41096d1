import { type JSX, render } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { ChatsPage } from "./chats.tsx";
import { snapshot, useLive, Version } from "./data.ts";
import { RecordDialog } from "./detail.tsx";
import { OpenRecord } from "./opener.tsx";
import { OverviewPage } from "./overview.tsx";
import { Badge, Icon, stampOf, Words } from "./parts.tsx";
import { useOpened, useRoute } from "./route.ts";
import { Search } from "./search.tsx";
import { TaskPage } from "./task.tsx";

/** A browser may refuse storage. The choice then lasts as long as the page. */
function storedTheme(chosen?: string): string | undefined {
  try {
    if (chosen) localStorage.setItem("agentpack-theme", chosen);
    return localStorage.getItem("agentpack-theme") ?? undefined;
  } catch {
    return chosen;
  }
}

function Theme(): JSX.Element {
  const [theme, setTheme] = useState(() => storedTheme());
  const dark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  useLayoutEffect(() => {
    if (theme) document.documentElement.dataset.theme = theme;
  }, [theme]);
  const flip = () => setTheme(storedTheme(dark ? "light" : "dark"));
  return (
    <button type="button" class="quiet" onClick={flip} aria-label={`Use the ${dark ? "light" : "dark"} theme`}>
      <Icon shape="half" />
    </button>
  );
}

function App(): JSX.Element {
  const { version, lost } = useLive();
  const route = useRoute();
  const chat = route.get("chat") ?? undefined;
  const task = snapshot?.task.id ?? route.get("task");
  const { opened, open, close } = useOpened();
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
      <OpenRecord.Provider value={open}>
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
            {!snapshot && <Badge look={lost ? ["bad", "alert"] : ["good", "dot"]}>{lost ? "Not live" : "Live"}</Badge>}
          </span>
          <Theme />
        </header>
        <main tabIndex={-1}>
          {lost && (
            <p class="notice bad" role="alert">
              <Words text={lost.cause} />
              {version && ` This is how things stood at ${lost.at.toLocaleTimeString()}, and it may no longer hold.`}
            </p>
          )}
          {lost && !version ? null : task ? (
            <TaskPage key={task} id={task} />
          ) : route.has("tasks") ? (
            <OverviewPage />
          ) : (
            <ChatsPage key={chat} chat={chat} asked={Boolean(chat) || route.has("chats")} />
          )}
        </main>
        {opened && <RecordDialog {...opened} onClose={close} />}
      </OpenRecord.Provider>
    </Version.Provider>
  );
}

render(<App />, document.body.appendChild(document.createElement("div")));
