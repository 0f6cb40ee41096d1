import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Point } from "../model/types.ts";
import { RecordDetail } from "./detail.tsx";
import { POINT } from "./looks.ts";
import { Card, Empty, Icon, stampOf } from "./parts.tsx";

/** Points are drawn a page at a time, counted from the end, so a long history costs no more than a short one. */
const PAGE = 100;
const CAPTIONED = 12;
const LANES = ["Checkpoints", "Runs", "Dead ends"];
const MOVES: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -PAGE,
  PageDown: PAGE,
  Home: Number.NEGATIVE_INFINITY,
  End: Number.POSITIVE_INFINITY,
};

export function Timeline({ task, timeline }: { task: string; timeline: Point[] }): JSX.Element {
  const [pickedId, setPickedId] = useState<string>();
  const [automatic, setAutomatic] = useState(false);
  const track = useRef<HTMLDivElement>(null);
  const byKey = useRef(false);
  const points = automatic ? timeline : timeline.filter(({ kind }) => kind !== "automatic");
  const found = points.findIndex(({ id }) => id === pickedId);
  const at = found < 0 ? points.length - 1 : found;
  const picked = points[at];
  const end = points.length - Math.floor((points.length - 1 - at) / PAGE) * PAGE;
  const start = Math.max(0, end - PAGE);
  const shown = points.slice(start, end);
  const move = (by: number) => setPickedId(points[Math.min(Math.max(at + by, 0), points.length - 1)]?.id);

  useLayoutEffect(() => {
    const button = track.current?.querySelector<HTMLElement>("[aria-pressed=true]");
    if (!track.current || !button) return;
    const { scrollLeft, clientWidth } = track.current;
    if (button.offsetLeft < scrollLeft || button.offsetLeft + 40 > scrollLeft + clientWidth) {
      track.current.scrollLeft = button.offsetLeft - clientWidth / 2;
    }
    if (byKey.current) button.focus({ preventScroll: true });
    byKey.current = false;
  }, [picked?.id]);

  function onKeyDown(event: KeyboardEvent) {
    const by = MOVES[event.key];
    if (by === undefined) return;
    event.preventDefault();
    byKey.current = true;
    move(by);
  }

  const toggle = timeline.some(({ kind }) => kind === "automatic") && (
    <label>
      <input type="checkbox" checked={automatic} onChange={() => setAutomatic(!automatic)} /> Automatic checkpoints
    </label>
  );
  return (
    <Card title="Timeline" aside={toggle}>
      {!picked && <Empty text="Checkpoints, runs and dead ends appear here." />}
      {picked && (
        <>
          <div class="timeline">
            <div class="lane-names" aria-hidden="true">
              {LANES.map((lane) => (
                <span key={lane}>{lane}</span>
              ))}
            </div>
            <div
              class="track"
              ref={track}
              role="toolbar"
              aria-label="Points in time; the arrow keys move"
              onKeyDown={onKeyDown}
            >
              {shown.map(({ id, kind, text, ts }) => {
                const {
                  look: [tone, shape],
                  name,
                  lane,
                } = POINT[kind];
                const label = `${name}: ${text} (${stampOf(ts)})`;
                const isPicked = id === picked.id;
                return (
                  <button
                    key={id}
                    type="button"
                    class="point"
                    title={label}
                    aria-label={label}
                    aria-pressed={isPicked}
                    tabIndex={isPicked ? 0 : -1}
                    onClick={() => setPickedId(id)}
                  >
                    <span class={`pin ${tone}`} style={{ gridRow: lane }}>
                      <Icon shape={shape} />
                    </span>
                    {shown.length <= CAPTIONED && <span class="caption clamp">{text}</span>}
                  </button>
                );
              })}
            </div>
          </div>
          <p class="meta axis">
            <span>{stampOf(shown[0]?.ts ?? "")}</span>
            {points.length > PAGE && (
              <span class="pager">
                <button type="button" disabled={start === 0} onClick={() => move(start - 1 - at)}>
                  Earlier
                </button>
                {(start + 1).toLocaleString()} to {end.toLocaleString()} of {points.length.toLocaleString()}
                <button type="button" disabled={end === points.length} onClick={() => move(end - at)}>
                  Later
                </button>
              </span>
            )}
            <span>{stampOf(shown.at(-1)?.ts ?? "")}</span>
          </p>
          <div class="picked">
            <RecordDetail task={task} id={picked.id} />
          </div>
        </>
      )}
    </Card>
  );
}
