export const MARKER = "[REDACTED]";

/** Takes the bounds of one secret. */
export type Found = (start: number, end: number) => void;

/** One kind of secret. */
export interface Rule {
  /** The rule runs only on text that holds one of these, in any case. A regex costs nothing until it first runs. */
  hints: string[];
  find(text: string, found: Found): void;
}

const REFERENCE = /^(?:\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_][A-Za-z_:]*$|\$\d$|%\w+%$|%[sv]$|#?\{|<[\w .-]+>?$)/;
const BLANKED = /^(?:[*.…•xX_-]*|\[REDACTED\]?|true|false|null|nil|none|undefined)$/i;

/** Whether a value only stands for a secret: `$TOKEN`, `${{ secrets.X }}`, `<password>`, `****`. */
export const isPlaceholder = (value: string): boolean => REFERENCE.test(value) || BLANKED.test(value);
