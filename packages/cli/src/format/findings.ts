import { type Finding, oneLine } from "@agentpack/core";
import { paint } from "../terminal/colour.ts";
import type { Descriptor } from "../terminal/descriptors.ts";

export const findingLine = ({ code, message, hint }: Finding, descriptor?: Descriptor): string =>
  `${paint("yellow", code, descriptor)}: ${oneLine(`${message} ${hint}`)}`;
