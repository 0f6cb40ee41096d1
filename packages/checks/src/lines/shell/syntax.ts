export interface Word {
  /** Without quotes. Expansions stay as they were written. */
  text: string;
  /** It holds an expansion, so its value is not known. */
  dynamic: boolean;
}

export interface Redirect {
  fd: string;
  operator: string;
  target: string;
}

export interface Simple {
  kind: "simple";
  words: Word[];
  redirects: Redirect[];
  substitutions: List[];
}

export interface Compound {
  /** `control` is an `if`, `case` or loop, whose parts may run never or often. */
  kind: "group" | "subshell" | "control";
  body: List;
  redirects: Redirect[];
}

export type Command = Simple | Compound;

export interface Pipeline {
  /** The operator before it. The first of a chain counts as `&&`. */
  joint: "&&" | "||";
  negated: boolean;
  commands: Command[];
}

export interface Chain {
  pipelines: Pipeline[];
  background: boolean;
}

export type List = Chain[];

/** The line is malformed, or uses syntax whose effect cannot be told. */
export class Unreadable extends Error {}
