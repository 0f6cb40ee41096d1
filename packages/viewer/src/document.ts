import { createHash } from "node:crypto";
import { plainText } from "@agentpack/core";
import script from "./page/main.tsx?bundle";
import style from "./page/style.css?bundle";

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Crect width='16' height='16' rx='4' fill='%234f46e5'/%3E%3Cpath d='m4.5 8.5 2.5 2.5 4.5-5.5' fill='none' stroke='%23fff' stroke-width='2'/%3E%3C/svg%3E";

const hashOf = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

/** Only our own script and style run, and nothing is loaded from anywhere. */
export const policyFor = (connect: "'self'" | "'none'"): string =>
  [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    `connect-src ${connect}`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ].join("; ");

/** JSON in which no text can reorder what stands around it, or end the element that holds it. */
export function safeJson(value: unknown, edit?: (text: string, field: string) => string): string {
  const plain = JSON.stringify(value);
  const clean = (field: string, inner: unknown) =>
    typeof inner === "string" ? (edit?.(plainText(inner), field) ?? plainText(inner)) : inner;
  // Looking at each string costs more than all the rest, and few hold anything to take out.
  const json = edit || /\\[ubfr]/.test(plain) || plainText(plain) !== plain ? JSON.stringify(value, clean) : plain;
  return json.replaceAll("<", "\\u003c");
}

const escaped = (text: string): string => plainText(text).replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** The page, before and after its data. With a `file` it needs no server; `fallback` is what a reader without scripts gets. */
export function documentAround(file?: { title: string; fallback: string }): [before: string, after: string] {
  const before = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policyFor(file ? "'none'" : "'self'")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>${escaped(file?.title ?? "Agentpack")}</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body>
<noscript><pre class="fallback">${escaped(file?.fallback ?? "This page needs JavaScript.")}</pre></noscript>
${file ? '<script type="application/json" id="snapshot">' : ""}`;
  const after = `${file ? "</script>" : ""}
<script type="module">${script}</script>
</body>
</html>
`;
  return [before, after];
}
