import { looksSecret, NAME_HINTS, secrecyOf } from "./names.ts";

/** Default passwords that are also everyday words: removing them everywhere would hide nothing and spoil much. */
const WORDS = new Set(["password", "postgres", "secret", "example", "default", "development", "undefined", "disabled"]);

function isSecret(name: string, value: string): boolean {
  const lower = name.toLowerCase();
  if (value.length < 6 || !NAME_HINTS.some((hint) => lower.includes(hint))) return false;
  const secrecy = secrecyOf(name);
  return secrecy === "strong" ? !WORDS.has(value.toLowerCase()) : secrecy === "weak" && looksSecret(value);
}

/** The variables of one `.env*` file. Those of a sample are public. */
export interface EnvFile {
  variables: Record<string, string | undefined>;
  sample: boolean;
}

/**
 * What the files set. Local set-ups often use the project's name, or the sample's `changeme`, as a password. Such a
 * word is public already, and redacting it would spoil every path and sentence that has it.
 */
function setInFiles(files: EnvFile[]): [string, string | undefined][] {
  const entries = (sample: boolean) =>
    files.flatMap(({ variables, ...file }) => (file.sample === sample ? Object.entries(variables) : []));
  const open = [...entries(true), ...entries(false).filter(([name, value = ""]) => !isSecret(name, value))];
  const words = new Set(open.map(([, value = ""]) => value).filter((value) => !looksSecret(value)));
  return entries(false).filter(
    ([name, value = ""]) => !/^\$(?:[A-Z_]+$|[{(])/.test(value) && !(words.has(value) && isSecret(name, value)),
  );
}

/** The values of secret variables, in each form in which a program may print them. */
export function secretValues(
  environment: Record<string, string | undefined>,
  names: string[],
  files: EnvFile[] = [],
): string[] {
  // Windows does not tell names apart by case.
  const named = new Set(names.map((name) => name.toUpperCase()));
  const forms = new Set<string>();
  for (const [name, raw] of [...Object.entries(environment), ...setInFiles(files)]) {
    const value = raw?.trim();
    if (!value || !(named.has(name.toUpperCase()) || isSecret(name, value))) continue;
    forms.add(value).add(JSON.stringify(value).slice(1, -1));
    // Half a surrogate pair would make the encoder throw.
    if (!/[\ud800-\udfff]/.test(value)) forms.add(encodeURIComponent(value));
    for (const line of value.split("\n")) if (line.trim().length >= 8) forms.add(line.trim());
  }
  return [...forms];
}
