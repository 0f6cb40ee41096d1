/** Where a machine keeps its own things. `/etc/hosts` and `/dev/null` say nothing about one, and `/api/users` is no file. */
const MACHINE_FOLDERS = "var|private|mnt|media|srv|opt|nix|Volumes|Library|usr(?!\\/bin\\b)";

/** Top folders that every system has, or that have a rule of their own. */
const USUAL_TOP = new RegExp(
  `^(?:${MACHINE_FOLDERS}|usr|etc|dev|s?bin|lib\\w*|proc|sys|boot|run|home|Users|root|System)$`,
);

/** Accounts that name nobody, or that are also everyday words. These go only where they are plainly an account. */
const COMMON_WORDS = new Set(
  `root user admin administrator node runner ubuntu debian vscode codespace circleci jenkins git dev developer test tester
  build builder worker agent app guest default nobody home docker www web main code will mark max bill page drew grant
  rob art pat sue may`.split(/\s+/),
);

const SEPARATOR = "[\\\\/]+";
const ENCODED = "%2[Ff]|%5[Cc]";
const ACCOUNT = /^(?:\/home|\/Users|[A-Za-z]:[\\/]Users)[\\/]([^\\/]+)/;
const NAME = "[^\\s\\\\/:\"'`<>|()[\\]{},;]+";
/** A path starts after a flag such as `-I`, a diff's `-`, a colour code or anything else that is no part of a name or an address. */
const START =
  "(?:file:\\/\\/\\/?(?=[A-Za-z]:)|file:\\/\\/|(?<=(?:^|\\s)-[A-Za-z]?|\\x1b\\[[\\d;]{0,16}m|\\\\[nt])|(?<![\\w.~…\\\\/\\]}*-]))";
const END = "(?![\\w-]|\\.\\w)";

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
const namesOf = (path: string): string[] => path.split(/[\\/]/).filter(Boolean);

/** Matches a folder with either separator, also as JSON or a URL spells it. */
function spelling(folder: string): string {
  const spellings = (name: string) => new Set([name, encodeURI(name), encodeURIComponent(name)].map(literal));
  const names = namesOf(folder).map((name) => `(?:${[...spellings(name)].join("|")})`);
  return (/^[\\/]/.test(folder) ? `(?:[\\\\/]{1,2}|${ENCODED})` : "") + names.join(`(?:${SEPARATOR}|${ENCODED})`);
}

export interface Machine {
  worktrees: string[];
  environment: Record<string, string | undefined>;
  /** The names in `/`. A worktree that is gone may have been under any of them. */
  topFolders?: string[];
}

type Rule = [pattern: string, replacement: string];

const folders = (list: (string | undefined)[]): string[] =>
  list.filter((path): path is string => namesOf(path ?? "").length > 0).sort((a, b) => b.length - a.length);

/** As in git's `a/home/…` or `sqlite:////home/…`. A short path such as `/app` could as well be the middle of another. */
const afterAnything = (folder: string): Rule[] =>
  namesOf(folder).length > 2 || ACCOUNT.test(folder) ? [[`${spelling(folder)}${END}`, "/…"]] : [];

const folderRules = (roots: string[], homes: string[], nameOf: (root: string) => string): Rule[] => [
  ...roots.flatMap((root): Rule[] => [
    [`${START}${spelling(root)}${SEPARATOR}(?=[^\\s\\\\/])`, ""],
    [`${START}${spelling(root)}${END}`, nameOf(root).replaceAll("$", "$$$$")],
    ...afterAnything(root),
  ]),
  ...homes.flatMap((home): Rule[] => [[`${START}${spelling(home)}${END}`, "~"], ...afterAnything(home)]),
];

function applying(rules: Rule[]): (text: string) => string {
  const compiled = rules.map(([pattern, replacement]) => [new RegExp(pattern, "g"), replacement] as const);
  return (text) => compiled.reduce((result, [pattern, replacement]) => result.replace(pattern, replacement), text);
}

/** Names a worktree by its folder alone, and home as `~`. Other paths stay, so code in a diff reads as it was written. */
export const folderHider = (worktrees: string[], home: string): ((text: string) => string) =>
  applying(folderRules(folders(worktrees), folders([home]), (root) => namesOf(root).at(-1) ?? "."));

const homesOf = ({ environment: { HOME, USERPROFILE } }: Machine): string[] => folders([HOME, USERPROFILE]);

function pathRules(machine: Machine): Rule[] {
  const { worktrees, environment, topFolders = [] } = machine;
  const [roots, homes] = [folders(worktrees), homesOf(machine)];
  const known = folders([...roots, environment.TMPDIR, environment.TEMP]).map((path) => namesOf(path)[0] ?? "");
  const tops = [...known, ...topFolders.filter((name) => !USUAL_TOP.test(name))].map(literal);
  return [
    ...folderRules(roots, homes, () => "."),
    [`${START}(?:\\/home\\/${NAME}(?=\\/)|(?:\\/|[A-Za-z]:${SEPARATOR})Users${SEPARATOR}${NAME}|\\/root(?=\\/))`, "~"],
    [`${START}(?:\\/(?:${["tmp", ...tops].join("|")})|[A-Z]:(?!\\/\\/))(?:${SEPARATOR}(${NAME}))+`, "…/$1"],
    // With one name after it, as in `/media/upload`, it is more likely a route.
    [`${START}\\/(?:${MACHINE_FOLDERS})(?=\\/${NAME}\\/${NAME})`, "…"],
  ];
}

/** Takes a machine's folders out of a text. */
export const pathHider = (machine: Machine): ((text: string) => string) => applying(pathRules(machine));

/** Takes a machine's folders and its user's name out of a text. Doing it twice changes nothing more. */
export function anonymiser(machine: Machine): (text: string) => string {
  const { USER, USERNAME, LOGNAME } = machine.environment;
  const owned = [...homesOf(machine), ...machine.worktrees];
  const users = [USER, USERNAME, LOGNAME, ...owned.map((path) => ACCOUNT.exec(path)?.[1])];
  const rules = pathRules(machine);
  for (const user of new Set(users)) {
    if (!user) continue;
    const name = literal(user);
    const plain = user.length > 2 && !COMMON_WORDS.has(user.toLowerCase());
    rules.push([
      plain
        ? `(?:(?<![A-Za-z\\d[])|(?<=${ENCODED}))${name}(?![A-Za-z\\d])`
        : `(?<![\\w/.-])${name}(?=@[A-Za-z][\\w.-]*:[~ ])`,
      "[user]",
    ]);
  }
  return applying(rules);
}
