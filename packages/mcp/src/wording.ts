import { type Finding, oneLine } from "@agentpack/core";

/** Clients cut a longer reply in the middle, or turn it into a file. */
const MAX_CHARACTERS = 24_000;

export const advice = ({ message, hint }: Pick<Finding, "message" | "hint">): string =>
  oneLine(`${message} ${hint}`, 2000);

/** As many rows as a short reply holds, and a count of the rest with the way to get them. */
export function rows(all: string[], more: string, max: number = MAX_CHARACTERS): string[] {
  let length = 0;
  const shown = all.filter((row) => {
    length += row.length + 1;
    return length <= max;
  });
  return shown.length < all.length ? [...shown, `… and ${all.length - shown.length} more. ${more}`] : shown;
}
