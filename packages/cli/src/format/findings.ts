import type { Finding } from "@agentpack/core";
import { oneLine } from "@agentpack/core/internal";
import { paint } from "../terminal/colour.ts";
import type { Descriptor } from "../terminal/descriptors.ts";

export const findingLine = ({ code, message, hint }: Finding, descriptor?: Descriptor): string =>
  `${paint("yellow", code, descriptor)}: ${oneLine(`${message} ${hint}`)}`;
