import { defineConfig } from "tsup";
import { notices } from "../../scripts/notices.ts";
import { library } from "../../tsup.base.ts";
import { page } from "./build/page.ts";

export default defineConfig({
  ...library,
  esbuildPlugins: [page, notices("node_modules/preact"), ...(library.esbuildPlugins ?? [])],
});
