import type { Context } from "./context.ts";

// Crockford's base 32: no letter that looks like a digit.
const ALPHABET = "abcdefghjkmnpqrstvwxyz0123456789";
const ID_LENGTH = 12;

function encode(bytes: Uint8Array): string {
  // A letter comes first, so that nothing takes an id or its prefix for a number.
  return Array.from(bytes.subarray(0, ID_LENGTH), (byte, i) => ALPHABET[byte % (i === 0 ? 22 : 32)]).join("");
}

export const randomId = (ctx: Context): string => encode(ctx.randomBytes(ID_LENGTH));

/** The same parts give the same id on every machine. Stored ids depend on this, so it can never change. */
export async function derivedId(...parts: (string | null)[]): Promise<string> {
  const { sha256 } = await import("@noble/hashes/sha2.js");
  return encode(sha256(new TextEncoder().encode(JSON.stringify(parts))));
}
