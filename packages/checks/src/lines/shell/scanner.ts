import { type List, type Redirect, Unreadable, type Word } from "./syntax.ts";

const WORD_END = " \t\n;&|()<>";
const REDIRECT = /(\d?)(<<<|<<-|<<|<>|<&|>>|>&|>\||&>>|&>|[<>](?!\())/y;
const KEYWORD = /(?:[a-z]{2,8}|[{}!]|\[\[)(?=[ \t\n;&|()<>]|$)/y;
const WINDOWS_PATH = /(?:[A-Za-z]:|\.\.?)\\[\w.][\w.\\-]*/y;

/** Reads words, redirections and here-documents. */
export abstract class Scanner {
  protected at = 0;
  protected substitutions: List[] = [];
  private documents: Redirect[] = [];
  protected readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Reads up to and including the closing parenthesis. */
  protected abstract parenthesised(): List;
  protected abstract nested(text: string): List;

  protected sees(token: string): boolean {
    return this.text.startsWith(token, this.at);
  }

  protected take(token: string): boolean {
    const seen = this.sees(token);
    if (seen) this.at += token.length;
    return seen;
  }

  protected match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    return pattern.exec(this.text);
  }

  protected keyword(): string {
    return this.match(KEYWORD)?.[0] ?? "";
  }

  protected through(end: string): string {
    const stop = this.text.indexOf(end, this.at);
    if (stop < 0) throw new Unreadable();
    const passed = this.text.slice(this.at, stop);
    this.at = stop + end.length;
    return passed;
  }

  protected skipBlanks(): void {
    while (this.take(" ") || this.take("\t") || this.take("\\\n"));
    if (this.sees("#")) this.restOfLine();
  }

  protected skipLines(): void {
    for (this.skipBlanks(); this.take("\n"); this.skipBlanks()) {
      for (const { operator, target } of this.documents.splice(0)) {
        while (this.at < this.text.length) {
          const line = this.restOfLine();
          this.take("\n");
          if ((operator === "<<-" ? line.replace(/^\t+/, "") : line) === target) break;
        }
      }
    }
  }

  private restOfLine(): string {
    const start = this.at;
    const end = this.text.indexOf("\n", start);
    this.at = end < 0 ? this.text.length : end;
    return this.text.slice(start, this.at);
  }

  protected redirect(): Redirect | null {
    const [all, fd = "", operator = ""] = this.match(REDIRECT) ?? [];
    if (!all) return null;
    this.at += all.length;
    this.skipBlanks();
    const target = this.word();
    if (!target) throw new Unreadable();
    const redirect = { fd, operator, target: target.text };
    if (operator === "<<" || operator === "<<-") this.documents.push(redirect);
    return redirect;
  }

  protected word(): Word | null {
    const start = this.at;
    const word = { text: this.match(WINDOWS_PATH)?.[0] ?? "", dynamic: false };
    this.at += word.text.length;
    while (this.at < this.text.length) {
      if (this.take("'")) word.text += this.through("'");
      else if (this.take("$'")) word.text += this.escapedThrough("'");
      else if (this.take('"')) this.doubleQuoted(word);
      else if (this.take("\\\n")) continue;
      else if (this.take("\\")) word.text += this.text.charAt(this.at++);
      else if (this.expansion(word, false)) continue;
      else if (WORD_END.includes(this.text.charAt(this.at))) break;
      else word.text += this.text.charAt(this.at++);
    }
    return this.at > start ? word : null;
  }

  private escapedThrough(end: string): string {
    let text = "";
    while (!this.take(end)) {
      if (this.at >= this.text.length) throw new Unreadable();
      const escaped = this.take("\\");
      const char = this.text.charAt(this.at++);
      if (!escaped || char === end || char === "\\") text += char;
      else if (end === "'" && "nt".includes(char)) text += char === "n" ? "\n" : "\t";
      else if (end === "'" && /[0-7xuUc]/.test(char)) throw new Unreadable();
      else text += `\\${char}`;
    }
    return text;
  }

  private doubleQuoted(word: Word): void {
    while (!this.take('"')) {
      if (this.at >= this.text.length) throw new Unreadable();
      if (this.take("\\\n") || this.expansion(word, true)) continue;
      if (this.match(/\\["\\$`]/y)) this.at++;
      word.text += this.text.charAt(this.at++);
    }
  }

  private expansion(word: Word, quoted: boolean): boolean {
    const start = this.at;
    if (this.take("$((")) this.balanced("(", ")", 2);
    else if (this.take("${")) this.balanced("{", "}", 1);
    else if (this.take("$(") || (!quoted && (this.take("<(") || this.take(">(")))) {
      const list = this.parenthesised();
      this.substitutions.push(list);
    } else if (this.take("`")) this.substitutions.push(this.nested(this.escapedThrough("`")));
    else if (this.match(/\$[\w?!@*#$-]/y)) this.at += 2;
    else return false;
    word.text += this.text.slice(start, this.at);
    word.dynamic = true;
    return true;
  }

  protected balanced(open: string, close: string, depth: number): void {
    for (let left = depth; left > 0; ) {
      if (this.at >= this.text.length) throw new Unreadable();
      const char = this.text.charAt(this.at++);
      if (char === open) left++;
      else if (char === close) left--;
      else if (char === "\\") this.at++;
      else if (char === "'" || char === '"') this.through(char);
    }
  }
}
