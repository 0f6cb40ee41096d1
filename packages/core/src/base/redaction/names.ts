/** `strong` names hold a secret whatever the value looks like. `weak` ones are also everyday words of programming. */
type Secrecy = "strong" | "weak" | null;

/** Every secret name holds one of these. */
export const NAME_HINTS: string[] = ["pass", "pwd", "secret", "token", "key", "credential", "_auth", "_pat"];

const set = (words: string): Set<string> => new Set(words.split(" "));
const ENDINGS = ["password", "passwd", "passphrase", "secret", "apikey", "secretkey", "accesskey", "authtoken"];
const QUALIFIERS = set("base value prod production dev staging test live old new b64 base64 hex v");
const SECRET_KEYS = set("api access secret private signing encryption master auth license account subscription app");
const OPEN_KEYS = set("public pub publishable primary foreign sort partition cache idempotency gpg config meta ctrl");
const OPEN_TOKENS = set("next prev page continuation cancel cancellation eos bos pad unk sep cls mask max per last");
const PASS_OWNERS = set("db database smtp mail email redis mysql pg postgres admin user ftp ssh proxy key store auth");
const QUESTIONS = set("is has no use show hide ask require requires needs allow skip");

function wordsOf(name: string): string[] {
  const words: string[] = [];
  let word = "";
  let afterLower = false;
  for (const char of `${name}_`) {
    const lower = char >= "a" && char <= "z";
    const upper = char >= "A" && char <= "Z";
    if (word && !lower && (!upper || afterLower)) {
      words.push(word.toLowerCase());
      word = "";
    }
    if (lower || upper) word += char;
    afterLower = lower;
  }
  return words;
}

/** Judged by its last word, so `TOKEN_FILE`, `max_tokens` and `passwordLength` are not secret. */
export function secrecyOf(name: string): Secrecy {
  const words = wordsOf(name);
  while (QUALIFIERS.has(words.at(-1) ?? "")) words.pop();
  const last = words.at(-1) ?? "";
  const before = words.at(-2) ?? "";
  const shouted = name === name.toUpperCase();
  if (QUESTIONS.has(before)) return null;
  if (ENDINGS.some((ending) => last.endsWith(ending))) return "strong";
  switch (last) {
    case "token":
      return OPEN_TOKENS.has(before) ? null : shouted || SECRET_KEYS.has(before) ? "strong" : "weak";
    case "key":
      return SECRET_KEYS.has(before) ? "strong" : shouted && before && !OPEN_KEYS.has(before) ? "weak" : null;
    case "pass":
      return PASS_OWNERS.has(before) ? "strong" : shouted && before ? "weak" : null;
    case "pwd":
      return PASS_OWNERS.has(before) ? "strong" : name === "PWD" ? null : "weak";
    case "credential":
    case "credentials":
      return "weak";
    case "auth":
      return name.includes("_") ? "weak" : null;
    case "pat":
      return shouted && before ? "weak" : null;
    default:
      return null;
  }
}

/** Whether the value of a weak name is more like an issued secret than a word, a number or a path. */
export function looksSecret(value: string): boolean {
  if (value.length < 8 || /\s|^(?:\.{0,2}\/|~\/|[A-Za-z]:\\|https?:\/\/)/.test(value)) return false;
  return (/\d/.test(value) && (value.length >= 16 || /[A-Za-z]/.test(value))) || /[a-z]{20}|[A-Z]{20}/.test(value);
}
