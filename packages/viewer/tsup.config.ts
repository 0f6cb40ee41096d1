import { defineConfig } from "tsup";
import { notices } from "../../scripts/notices.ts";
import { library } from "../../tsup.base.ts";
import { PAGE_PACKAGES, page } from "./build/page.ts";

export default defineConfig({
  ...library,
  esbuildPlugins: [page, notices(...PAGE_PACKAGES), ...(library.esbuildPlugins ?? [])],
});
