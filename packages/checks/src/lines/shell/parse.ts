import { Scanner } from "./scanner.ts";
import { type Chain, type Command, type List, type Pipeline, type Simple, Unreadable } from "./syntax.ts";

const MAX_DEPTH = 24;
const CLOSERS = new Set(["}", "then", "elif", "else", "fi", "do", "done", "esac"]);
const TIMED_COMPOUND = /time +(?:-p +)?(?=[({!])/y;

class Parser extends Scanner {
  private depth: number;

  constructor(text: string, depth: number) {
    super(text);
    this.depth = depth;
  }

  whole(): List {
    const list = this.list();
    if (this.at < this.text.length) throw new Unreadable();
    return list;
  }

  protected nested(text: string): List {
    return new Parser(text, this.depth).whole();
  }

  protected parenthesised(): List {
    return this.listThrough(")");
  }

  private listThrough(closer: string): List {
    const list = this.list();
    if (!this.take(closer)) throw new Unreadable();
    return list;
  }

  private list(): List {
    if (++this.depth > MAX_DEPTH) throw new Unreadable();
    const list: List = [];
    for (this.skipLines(); !this.atEndOfList(); this.skipLines()) {
      const chain = this.chain();
      list.push(chain);
      chain.background = this.take("&");
      if (!chain.background && !this.atEndOfList() && !this.take(";") && !this.sees("\n")) throw new Unreadable();
    }
    this.depth--;
    return list;
  }

  private atEndOfList(): boolean {
    return this.at >= this.text.length || this.sees(")") || this.sees(";;") || CLOSERS.has(this.keyword());
  }

  private chain(): Chain {
    const pipelines = [this.pipeline("&&")];
    while (this.sees("&&") || this.sees("||")) {
      const joint = this.sees("&&") ? "&&" : "||";
      this.take(joint);
      this.skipLines();
      pipelines.push(this.pipeline(joint));
    }
    return { pipelines, background: false };
  }

  private pipeline(joint: Pipeline["joint"]): Pipeline {
    this.at += this.match(TIMED_COMPOUND)?.[0].length ?? 0;
    let negated = false;
    for (; this.keyword() === "!"; this.skipBlanks()) negated = this.take("!");
    const commands = [this.command()];
    while (!this.sees("||") && this.take("|")) {
      if (this.take("&")) commands.at(-1)?.redirects.push({ fd: "2", operator: ">&", target: "1" });
      this.skipLines();
      commands.push(this.command());
    }
    return { joint, negated, commands };
  }

  private command(): Command {
    const command = this.compound();
    if (!command) return this.simple();
    for (;;) {
      this.skipBlanks();
      const redirect = this.redirect();
      if (!redirect) return command;
      command.redirects.push(redirect);
    }
  }

  private compound(): Command | null {
    const control = (body: List): Command => ({ kind: "control", body, redirects: [] });
    if (this.take("((")) {
      this.balanced("(", ")", 2);
      return control([]);
    }
    if (this.take("(")) return { kind: "subshell", body: this.parenthesised(), redirects: [] };
    const keyword = this.keyword();
    if (keyword === "function" || keyword === "coproc" || CLOSERS.has(keyword)) throw new Unreadable();
    if (!["{", "[[", "if", "while", "until", "for", "case"].includes(keyword)) return null;
    this.take(keyword);
    if (keyword === "{") return { kind: "group", body: this.listThrough("}"), redirects: [] };
    if (keyword === "if") return control(this.branches());
    if (keyword === "case") return control(this.cases());
    if (keyword === "[[") {
      this.through(" ]]");
      return control([]);
    }
    return control([...this.listThrough("do").slice(keyword === "for" ? 1 : 0), ...this.listThrough("done")]);
  }

  private branches(): List {
    const parts: List[] = [];
    do parts.push(this.listThrough("then"), this.list());
    while (this.take("elif"));
    if (this.take("else")) parts.push(this.list());
    if (!this.take("fi")) throw new Unreadable();
    return parts.flat();
  }

  private cases(): List {
    const parts: List[] = [];
    this.through(" in");
    for (this.skipLines(); !this.take("esac"); this.skipLines()) {
      this.through(")");
      parts.push(this.list());
      this.take(";;");
    }
    return parts.flat();
  }

  private simple(): Simple {
    const outer = this.substitutions;
    const command: Simple = { kind: "simple", words: [], redirects: [], substitutions: [] };
    this.substitutions = command.substitutions;
    for (;;) {
      this.skipBlanks();
      const redirect = this.redirect();
      const word = redirect ? null : this.word();
      if (redirect) command.redirects.push(redirect);
      else if (word) command.words.push(word);
      else break;
    }
    this.substitutions = outer;
    if (command.words.length + command.redirects.length === 0) throw new Unreadable();
    return command;
  }
}

/** Throws `Unreadable` for a malformed line, and for one that defines a function, which may stand in for any command. */
export function parseLine(line: string): List {
  return new Parser(line, 0).whole();
}
