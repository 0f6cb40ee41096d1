import type { FileDiff } from "@agentpack/core";
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { highlighted } from "./highlight.tsx";
import { Chips } from "./parts.tsx";

/** Files begin open until their patches add up to this many characters. */
const OPEN_AT_FIRST = 30_000;
const CLASSES: Record<string, string> = { "+": "added", "-": "removed", " ": "same" };

/** What stands above the hunk with that number, or without one above the file. */
type Notes<File> = (file: File, hunk?: number) => ComponentChildren;

const partsOf = (patch = ""): string[] => `\n${patch}`.replace(/\n$/, "").split(/\n(?=@@)/);

/** Lines keep their + and −, so colour adds nothing that they do not say. */
function linesOf(path: string, hunk: string): JSX.Element[] {
  const [header = "", ...lines] = hunk.split("\n");
  const starts = /-(\d+)\S* \+(\d+)/.exec(header) ?? [];
  // Each side is code by itself. The two mixed are not.
  const [before, after] = ["-", "+"].map((sign, side) => {
    const own = lines.filter((line) => line[0] === sign || line[0] === " ").map((line) => line.slice(1));
    return highlighted(path, own)
      .map((code, at) => ({ code, number: Number(starts[side + 1]) + at }))
      .values();
  });
  return [header, ...lines].map((line, at) => {
    const sign = line.charAt(0);
    const old = sign === "-" || sign === " " ? before?.next().value : undefined;
    const row = sign === "+" || sign === " " ? after?.next().value : old;
    return (
      <span key={at} class={CLASSES[sign] ?? "hunk"} data-line={row?.number || ""}>
        {row ? [sign, row.code] : line}
        {"\n"}
      </span>
    );
  });
}

function Hunks<File extends FileDiff>({ file, notes }: { file: File; notes?: Notes<File> }): JSX.Element {
  const [head = "", ...hunks] = partsOf(file.patch);
  const drawn = useMemo(() => hunks.map((hunk) => linesOf(file.path, hunk)), [file.patch]);
  const said = head
    .split("\n")
    .filter((line) => line && !/^(?:diff |index |--- |\+\+\+ |(?:new|deleted) file |rename )/.test(line));
  return (
    <>
      {notes?.(file)}
      {said.length > 0 && <p class="note muted text">{said.join("\n")}</p>}
      {drawn.map((lines, at) => (
        <div key={at} class="part">
          {notes?.(file, at)}
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to scroll it */}
          <pre class="diff" tabIndex={0}>
            {lines}
          </pre>
        </div>
      ))}
    </>
  );
}

function Name({ path, from, change, patch }: FileDiff): JSX.Element {
  const body = partsOf(patch).slice(1).join("\n");
  const [added, removed] = ["\n+", "\n-"].map((sign) => body.split(sign).length - 1);
  return (
    <>
      <code class="command">{from ? `${from} → ${path}` : path}</code> <span class="muted">{change}</span>{" "}
      {body && (
        <span class="counts">
          <span class="good">+{added}</span> <span class="bad">−{removed}</span>
        </span>
      )}
    </>
  );
}

/** A list of files, and each one's hunks. Only those that are open are drawn, so there may be any number. */
export function Diff<File extends FileDiff>(props: {
  files: File[];
  notCompared?: string[];
  notes?: Notes<File>;
  /** What stands beside a file's name. */
  flag?(file: File): ComponentChildren;
}): JSX.Element {
  const { files, notCompared = [], notes, flag } = props;
  const [chosen, setChosen] = useState<Record<string, boolean>>({});
  const box = useRef<HTMLDivElement>(null);
  const choose = (path: string, open: boolean) => setChosen((known) => ({ ...known, [path]: open }));
  function reach(path: string, at: number) {
    choose(path, true);
    const summary = box.current?.querySelectorAll("summary")[at];
    summary?.focus({ preventScroll: true });
    requestAnimationFrame(() => summary?.scrollIntoView());
  }
  let room = OPEN_AT_FIRST;
  return (
    <div class="files" ref={box}>
      {files.length > 1 && (
        <ul class="file-list" aria-label="Changed files">
          {files.map((file, at) => (
            <li key={at}>
              <button type="button" class="opener" onClick={() => reach(file.path, at)}>
                <Name {...file} /> {flag?.(file)}
              </button>
            </li>
          ))}
        </ul>
      )}
      <Chips label="Changed, but no snapshot holds the diff" names={notCompared} most={notCompared.length} />
      {files.map((file, at) => {
        const size = 500 + (file.patch?.length ?? 0);
        const fits = size <= room;
        if (fits) room -= size;
        const open = chosen[file.path] ?? fits;
        return (
          <details
            key={at}
            open={open}
            onToggle={({ currentTarget }) => currentTarget.open === open || choose(file.path, !open)}
          >
            <summary>
              <Name {...file} /> {flag?.(file)}
            </summary>
            {open && <Hunks file={file} notes={notes} />}
          </details>
        );
      })}
    </div>
  );
}
