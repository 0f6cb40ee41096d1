export { exportHtml } from "./export.ts";
export type { OpenPack } from "./model/packs.ts";
export { serveViewer, type Viewer } from "./server.ts";
