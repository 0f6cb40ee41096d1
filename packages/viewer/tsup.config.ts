import { defineConfig } from "tsup";
import { library } from "../../tsup.base.ts";
import { page } from "./build/page.ts";

export default defineConfig({ ...library, esbuildPlugins: [page, ...(library.esbuildPlugins ?? [])] });
