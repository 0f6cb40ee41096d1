export type Said = "passed" | "failed";

/**
 * What a phrase says, as patterns over the letters of the vocabulary. The first row that matches wins, and `null`
 * says nothing. A verdict counts only where no object follows it: "the build passes the flag on" has none.
 */
const END = "(?![wE]|a[w#]|t|a$)";
const GAP = "[^PFEW]{0,8}";
const READINGS: [string, Said | null][] = [
  // "not run", "no tests ran", "a test that fails"
  ["wp[PF]$|N[^PF]{0,3}R(?!h?[PF])|^[^PFEW]*K[^PF]*$|^ZS:?h?R$|t[PF]", null],
  // "the first test passes" says nothing of the others
  ["^a?O#?S?[TL]?P[^F]*$", null],
  // "41 passed 1 failed"
  ["P:?#F|#F#P|F:#", "failed"],
  ["F:Z", "passed"],
  // "no tests pass", "does not compile", "41/42 passing"
  [`[NM]${GAP}P${END}|^[^SR]?Z[^PFEW:]{0,4}P${END}|S:ZP`, "failed"],
  // "no tests fail", "zero failing specs", "no longer fails"
  [`[NZ]${GAP}F(?:S|${END})`, "passed"],
  // "the failing test now passes"
  [`F[wS]{0,2}S${GAP}P${END}`, "passed"],
  [`F(?!w?S)${END}|(?:[#M]|La?)w?Fw?S|Fw?S:?[L#]|^FS:|(?<!a)Fa?S:?$`, "failed"],
  // "no type errors", "3 lint errors remain"
  ["Z[Sw:]{0,4}E|N[hL]{1,2}[S:]{0,3}E|E:Z|ZS?W$", "passed"],
  ["(?<!p)(?:#|La?|ha?)[S:]{0,3}E|E:#|E[pwa]{0,4}L", "failed"],
  [`S[^PF]*P${END}|P[aG#]{0,3}S|^[^S]*P${END}`, "passed"],
  // A mark beside a bare name: "✓ Lint"
  ["^[^wAD]*U[^AD]*$", "failed"],
  ["^[^wAD]*Y[^wAD]*$|^w{0,2}S[S:]*Y", "passed"],
];
const PATTERNS = READINGS.map(([pattern, said]) => [new RegExp(pattern), said] as const);

export function readingOf(roles: string): Said | null {
  // Work on a check is not its result: "fixed 3 type errors", "added a failing test".
  if (/^[^SPF]*[AD][^P]*$|^[^SPF]*A|[EF][^PF]*D/.test(roles) && !/[NZ][^PFE]*D|D[^S]*S[^S]*P$/.test(roles)) return null;
  return PATTERNS.find(([pattern]) => pattern.test(roles))?.[1] ?? null;
}

/** Whether a repair is of all that was just spoken of: "I fixed them", "that is resolved". */
export const mendsIt = (roles: string): boolean => /^[pahtGT]*D[aGT]*$/.test(roles);

/** Whether a phrase without a subject can be about the one before: "…, all passing", but not "…, the login fails". */
export const refersBack = (roles: string): boolean => !/^[^PFEYUp]*w/.test(roles) || /^[^w]*#w[PF]/.test(roles);

/** Whether a phrase only names checks, as the first parts of "lint, types and tests pass" do. */
export const onlyNames = (roles: string): boolean => /^[aG#ZNY:]*w?(?:S:*)+G?$/.test(roles);

/** Whether a phrase with nothing to refer to is about the tests: "all green", "42 passed". */
export const impliesTests = (roles: string): boolean => /^Y?(?:[GT]*G[GT#]*P|[#M]P)[TY]*(?:p.*)?$|^#F$/.test(roles);

/** Whether the verdict comes first, and so reaches the names after it: "passes lint and typecheck". */
export const leadsList = (roles: string): boolean => /^[^S]*[PF][aG:]*S:?$/.test(roles);
