const VERB = "(?:new|create|add|modify|edit|update|change|delete|remove|test)";
const LEAD = new RegExp(String.raw`^(?:[|\s]|[-*+] |\[[ x]?\] |\[${VERB}\] |\*{0,2}${VERB}[:*]* )*`, "i");
const SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;
const REMARK = /\s[-–—#|]\s|:\s|\s\(.*\)$|\s*\|$/;

const looksLikePath = (word: string): boolean =>
  /^[^/\s]\S*[/\\]|\.[a-z*{][\w,}]*$/i.test(word) && !word.includes("://");

/** An editor's `:12` or `#L12-L20` is no part of the name. */
const withoutLines = (path: string): string => path.replace(/(?::\d+(?:[-:]\d+)?|#L\d+(?:-L?\d+)?)$/, "");

/** The paths in a line of a plan's files, and whether the line says anything more. */
export function pathsIn(line: string): { paths: string[]; more: boolean } {
  const body = line.replace(LEAD, "");
  const spans = [...body.matchAll(SPAN)];
  let paths: string[];
  let rest = line;
  if (spans.length > 0) {
    const names = spans.map(([, , name = ""]) => name.trim());
    // After the first, quoted words may as well be functions or routes.
    paths = names.filter((name, i) => (i === 0 && /^\W*$/.test(body.slice(0, spans[0]?.index))) || isFileName(name));
  } else {
    const head = (body.split(REMARK)[0] ?? "").replace(/^\*\*([^*/].*)\*\*$/, "$1").replace(/^\[(.+)\]\(.*\)$/, "$1");
    paths = head.split(/[,;]\s+/).flatMap((piece) => {
      const words = piece.trim().split(/\s+/);
      if (words.length === 1) return /:$|^(?:[-:|]*|none\.?|n\/a|tbd)$/i.test(piece.trim()) ? [] : words;
      const oneName = words.length <= 3 && isFileName(words.at(-1) ?? "") && !words.slice(0, -1).some(isFileName);
      return oneName ? piece.trim() : words.map((word) => word.replace(/[.,;:]$/, "")).filter(looksLikePath);
    });
  }
  paths = paths.map((path) => (spans[0]?.[0] === line && !/\.\w+[:#]/.test(path) ? path : withoutLines(path)));
  for (const path of paths) rest = rest.replace(path, "");
  return { paths, more: /[\p{L}\p{N}]/u.test(rest) };
}

export function isFileName(word: string): boolean {
  return !/^\/|\s|:\/\//.test(word) && /\/$|\.[a-z][a-z\d]{0,7}(?::[\d:-]+)?$|\/\*+$/.test(word);
}

/** The path of a JSON entry such as `src/a.ts (new)`. Anything else is a path as it stands. */
export function pathBeforeRemark(entry: string): string {
  const [head = ""] = entry.split(REMARK);
  return isFileName(head) ? withoutLines(head) : entry;
}
