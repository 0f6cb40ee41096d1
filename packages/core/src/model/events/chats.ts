import * as v from "valibot";
import { maybeText } from "./fields.ts";

export const chatEvents = {
  commit: v.object({ head: v.string(), subject: maybeText }),
};
