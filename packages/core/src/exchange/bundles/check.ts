import { AgentpackError } from "../../base/error.ts";
import { byteText } from "../../base/text/decode.ts";
import { oneLine } from "../../base/text/safe.ts";
import { recordsDuring } from "../../work/records/during.ts";
import { checkManifests } from "./manifests.ts";
import { blobOf, fromBase64, LINK, latest, modeOf, objectId } from "./objects.ts";
import { editStrings, foldersOf, isFilePath, linkStaysInside, staysInside } from "./paths.ts";
import { attachmentOf, isLocal } from "./portable.ts";
import { type Bundle, type Changes, damaged } from "./schema.ts";

const MAX_LINK_BYTES = 4096;

function unsafe(path: string, how = "leaves the worktree, or enters .git or the pack"): AgentpackError {
  const hint = "Nothing was written. Agentpack makes no such bundle: ask its sender for another.";
  return new AgentpackError("unsafe-bundle", `The bundle names "${oneLine(path, 200)}", which ${how}.`, hint);
}

export function checkChanges({ files, blobs }: Changes): void {
  const paths = new Set(files.map(({ path }) => path));
  if (paths.size < files.length) throw damaged("it lists a changed file twice");
  const written = new Set(files.filter(({ versions }) => latest(versions)).map(({ path }) => path));
  const sound = new Set<string>();
  for (const { path, versions } of files) {
    if (!isFilePath(path)) throw unsafe(path);
    const version = latest(versions);
    if (!version) continue;
    if (foldersOf(path).some((folder) => written.has(folder))) throw unsafe(path, "lies beneath another of its files");
    const [id, isLink] = [blobOf(version), modeOf(version) === LINK];
    if (sound.has(id) && !isLink) continue;
    const bytes = fromBase64(blobs[id] ?? "");
    if (objectId("blob", bytes) !== id) throw damaged(`the content of ${oneLine(path, 200)} does not match its id`);
    sound.add(id);
    if (isLink && (bytes.length > MAX_LINK_BYTES || !linkStaysInside(path, byteText(bytes)))) {
      throw unsafe(path, "is a link out of the worktree, or into .git or the pack");
    }
  }
}

/** What the schema cannot say of a bundle. */
export function checkBundle(bundle: Bundle): void {
  const { events, sources, checkpoints, attachments, records = [], chats = [] } = bundle;
  editStrings([events, sources, records, chats, Object.values(checkpoints)], {
    text: (text) => text,
    path(path) {
      if (staysInside(path)) return path;
      throw unsafe(path);
    },
  });
  for (const list of [events, sources, records]) {
    if (new Set(list.map(({ id }) => id)).size < list.length) throw damaged("it holds an event twice");
  }
  if (!events.some(({ type }) => type === "task-created")) throw damaged("it lacks the event that began its task");
  if (sources.some(({ type }) => type !== "source")) throw damaged("it holds another record among its conclusions");
  if (new Set(chats.map(({ chat, id }) => `${chat} ${id}`)).size < chats.length)
    throw damaged("it holds an entry twice");
  const own = new Set(recordsDuring(records, bundle.task).map(({ id }) => id));
  if (records.some(({ id, type, target }) => !own.has(type === "retract" ? String(target) : id)))
    throw damaged("it holds a record that is not its task's");
  for (const event of [...events, ...records]) {
    if (isLocal(event)) throw damaged(`event ${event.id} is about one machine's worktree`);
    const name = attachmentOf(event)?.name;
    if (name && !staysInside(name)) throw unsafe(name);
    if (name && !Object.hasOwn(attachments, name)) throw damaged(`it lacks the output of event ${event.id}`);
  }
  checkManifests(bundle.manifests);
  if (bundle.changes) checkChanges(bundle.changes);
}
