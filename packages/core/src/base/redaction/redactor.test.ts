import fc from "fast-check";
import { expect, test } from "vitest";
import { createRedactor } from "./redactor.ts";

const redactor = (options = {}) => createRedactor({ environment: {}, names: [], patterns: [], ...options });
const redact = redactor();
const fence = (word: string) => `-----${word} RSA PRIVATE ${"KEY"}-----`;
const KEY_LINE = "MIIEow".padEnd(64, "Ab1+");
const dull = (prefix: string, length: number, char = "a") => prefix + char.repeat(length);

const KEYS = [
  dull("sk-", 48),
  dull("sk-proj-", 40),
  dull("sk-ant-api03-", 80),
  dull("ghp_", 36),
  dull("github_pat_", 60),
  dull("glpat-", 20),
  dull("AKIA", 16, "A"),
  dull("AIza", 35),
  dull("xoxb-1-", 24),
  dull("sk_live_", 24),
  dull("npm_", 36),
  dull("hf_", 34),
  dull("key-", 32),
  `${dull("SG.", 22)}.${dull("", 43)}`,
  dull("123456789:AA", 33),
  `${dull("eyJ", 17)}.${dull("eyJ", 20)}.${dull("", 43)}`,
];

test.each(KEYS)("a key is known by its shape, however dull: %s", (key) => {
  expect(redact(`used ${key}, then "\\n${key}"`)).toBe('used [REDACTED], then "\\n[REDACTED]"');
});

// The secret stands between « and ».
const PLACED = [
  "postgres://app:«s3cr@t»@db.internal:5432/shop",
  "redis://:«hunter»@cache",
  "curl -H 'Authorization: Bearer «abcdef»' https://example.com",
  '{"Authorization":"Basic «dXNlcjpwYXNz»"}',
  "Cookie: «sid=abc; theme=dark»",
  "curl -s -u admin:«hunter» https://example.com",
  "mysql -u root -p«hunter» shop",
  "DB_PASSWORD=«swordfish» npm start",
  "export API_TOKEN='«two words»'",
  "PASSWORD=«p(a)ss.w0rd!»",
  "SECRET_KEY_BASE=«abcdef»",
  "aws_secret_access_key = «wJalr/K7MDENG/bPxRfi»",
  "password = «hunter2»",
  "[db]\r\npassword = «swordfish»\r\nuser = me",
  "db.password = «Swordfish» ; the old one",
  "password: «Swordfish» # rotate",
  "password: «Summer2024»",
  "  password: «swordfish»\n  user: me",
  '{"apiKey": "«ab\\"cd»", "page": 2}',
  '"{\\"password\\":\\"«hunter»\\"}"',
  'const password: string = "«hunter»";',
  "deploy --token «abc123» --force",
  "deploy --password=«swordfish» --force",
  '["--api-key", "«abcdef»"]',
  "https://example.com/?access_token=«abcdef»&page=2",
  "Server=db;Password=«hunter2»;Database=shop",
  "//registry.example.com/:_authToken=«abcdef»",
  "x-api-key: «abc123def»",
  'token = "«a1b2c3d4e5»"',
  `a\n«${fence("BEGIN")}\n${KEY_LINE}\nAb==\n${fence("END")}»\nb`,
  `a\n«${fence("BEGIN")}\r\n${KEY_LINE}\r\nAb==»\nand then it stopped`,
  `{"pem":"«${fence("BEGIN")}\\n${KEY_LINE}»`,
  `the end of it:\n«${KEY_LINE}\nAb==\n${fence("END")}»\n`,
];

test.each(PLACED)("a secret is known by where it stands: %j", (text) => {
  const clean = text.replace(/«[^»]*»/, "[REDACTED]");
  expect(redact(text.replace(/[«»]/g, ""))).toBe(clean);
  expect(redact(clean)).toBe(clean);
});

test.each([
  "token = getToken()",
  "if (password == other || secret === x) return",
  "max_tokens: 100",
  "secret: Uint8Array, token: OAuth2Token, apiKey: Base64String; privateKey: Ed25519PrivateKey",
  "  password: SecretStr\n  secret: Buffer\n  apiKey: never\n  secret: bytes32\n  password: string|null",
  "const password = typed\nself.password = hashed\npassword = new_password\npassword = hashed if ok else None",
  "def login(user, password=None):",
  "PWD=/home/me/project OLDPWD=/tmp",
  "commit 3f786850e387550fdab836ed7e6dc881de23001b, id 123e4567-e89b-12d3-a456-426614174000",
  "src/auth/token.ts:12:5 and /etc/passwd: denied",
  "function login(password: string, apiKey?: string, token: Token) {}",
  "const secret = process.env.SECRET; this.password = password;",
  "connect(password=password, api_key=settings.api_key)",
  "API_KEY=$API_KEY TOKEN=$(cat file) --password <password> PASSWORD=",
  'prompt("Password: " + name + "!")',
  'token = "identifier"',
  "SyntaxError: Unexpected token: punc",
  "Use the --token flag, or pass --password to log in with a Bearer token.",
  "The password: it must be hashed. The secret is that there is none.",
  "task-scheduler-with-a-long-name and sk-learn-compatible-estimators",
  "http://localhost:3000/@scope/pkg ssh://git@example.com:22/repo",
  "TOKEN_FILE=/run/token1 SORT_KEY=created_at2 # pass: 12",
  `It starts with ${fence("BEGIN")} and has lines.\nMore prose follows here.`,
])("ordinary text stays as it is: %j", (text) => {
  expect(redact(text)).toBe(text);
});

test("the values of secret and of named variables go wherever they appear", () => {
  const environment = { MY_TOKEN: "plain words/1", CUSTOM: "abc", PWD: "/srv/app1234", DB_PASSWORD: "postgres" };
  const clean = redactor({ environment, names: ["CUSTOM"] });
  expect(clean("plain words/1 plain%20words%2F1 abc /srv/app1234 postgres")).toBe(
    "[REDACTED] [REDACTED] [REDACTED] /srv/app1234 postgres",
  );
});

test("patterns from the settings apply, but not to the marker", () => {
  const clean = redactor({ patterns: ["(?i)acme-\\d+", "[A-Z]{4}", "z*"] });
  expect(clean("Acme-12 and WXYZ [REDACTED]")).toBe("[REDACTED] and [REDACTED] [REDACTED]");
});

test("a pattern that is no regular expression is named", () => {
  expect(() => redactor({ patterns: ["(a"] })).toThrow(/"\(a"/);
});

test.each(["(a+)+b", "(\\w+\\s?)*$", "(a|aa)+b", "(?:a*a*-)+!", "((ab)*)+c", "(.*,){12}x", "(?i)(a+A)+b"])(
  "a pattern that can take exponential time is refused: %s",
  (pattern) => expect(() => redactor({ patterns: [pattern] })).toThrow(/exponential/),
);

test.each([
  ["(?:[a-z]+-)+\\d+", "ab-cd-12"],
  ["(\\d{1,3}\\.){3}\\d+", "10.0.0.1"],
  ["(\\d{4}[- ]?){4}", "1111 2222 3333 4444"],
  ["(foo|bar)+", "foobar"],
  ["[(a+)+]+", "(a+)"],
])("a repeated group with one reading is accepted: %s", (pattern, text) => {
  expect(redactor({ patterns: [pattern] })(text)).toBe("[REDACTED]");
});

test("redacting twice changes nothing more", () => {
  const parts = [...KEYS, ...PLACED.flatMap((text) => text.split(/[«»]/)), ...` \n"'=:@,`, "[REDACTED]", "x1"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts)), (chosen) => {
      const once = redact(chosen.join(""));
      expect(redact(once)).toBe(once);
    }),
  );
});

test.each([
  "a",
  "token=",
  "token=a(",
  'token="$',
  "sk-",
  "-eyJ",
  "://a:",
  "curl ",
  "key",
  `${fence("BEGIN")}\n`,
  fence("END"),
])("a key is still found after a megabyte of %j", (unit) => {
  expect(redact(`${unit.repeat(1e6 / unit.length)}\nand ${dull("ghp_", 36)}`).slice(-10)).toBe("[REDACTED]");
});

test.each([
  "aws configure set aws_secret_access_key VALUE",
  "- name: DB_PASSWORD\n  value: VALUE",
  "ENV API_TOKEN VALUE",
  "define('DB_PASSWORD', 'VALUE');",
])("a secret is found by the name before it in %j", (text) => {
  const clean = createRedactor({ environment: {}, names: [], patterns: [] });
  expect(clean(text.replace("VALUE", "Zq8vK2mXp9Lw4Rt7"))).toBe(text.replace("VALUE", "[REDACTED]"));
});
