import { writeFile } from "node:fs/promises";
import { toJsonSchema } from "@valibot/to-json-schema";
import { defineConfig } from "tsup";
import { library } from "../../tsup.base.ts";
import { passportSchema } from "./src/model/passport.ts";

export default defineConfig({
  ...library,
  entry: {
    index: "src/index.ts",
    internal: "src/internal.ts",
    // Apart, so that its parser is loaded only by those who edit.
    "json-edit": "src/base/text/json-edit.ts",
    testing: "src/pack/testing/index.ts",
  },
  platform: "neutral",
  async onSuccess() {
    const schema = { title: "Agentpack task passport", ...toJsonSchema(passportSchema, { typeMode: "input" }) };
    await writeFile("dist/passport.schema.json", `${JSON.stringify(schema, null, 2)}\n`);
  },
});
