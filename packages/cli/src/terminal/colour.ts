import { type Descriptor, isTerminal, STDOUT } from "./descriptors.ts";

const CODES = { bold: [1, 22], red: [31, 39], green: [32, 39], yellow: [33, 39] } as const;
type Colour = keyof typeof CODES;

const enabled: Partial<Record<Descriptor, boolean>> = {};

/** Colours text that is bound for a terminal, and leaves any other alone. */
export function paint(colour: Colour, text: string, descriptor: Descriptor = STDOUT): string {
  enabled[descriptor] ??= !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(descriptor);
  const [on, off] = CODES[colour];
  return enabled[descriptor] && text ? `\x1b[${on}m${text}\x1b[${off}m` : text;
}
