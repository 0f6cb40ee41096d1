/** A fenced block or a span. What looks like a comment in it is code. */
const CODE = /^[ \t]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?!.*`)|~{3,})[\s\S]*?(?:^[ \t]*\1|(?![\s\S]))|`[^`\n]+`/.source;
/** As in CommonMark, only a comment that begins its line goes on past an empty one. */
const COMMENT = /^[ \t]*<!--(?:(?!<!--)[\s\S])*?-->|<!--(?:(?!<!--|\n\n)[\s\S])*?-->/.source;

/** Markdown without its HTML comments. Every line keeps its number. */
export const withoutComments = (markdown: string): string =>
  markdown.replace(new RegExp(`${CODE}|(\\\\<!--)|(${COMMENT})`, "gm"), (all, _fence, escaped, comment) =>
    escaped ? "<!--" : comment ? all.replace(/.+/g, "") : all,
  );

/** Markdown from which `withoutComments` gives this text back. */
export const escapeComments = (text: string): string =>
  text.replace(new RegExp(`${CODE}|(<!--)`, "gm"), (all, _fence, start) => (start ? `\\${all}` : all));
