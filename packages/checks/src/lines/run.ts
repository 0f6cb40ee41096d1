import type { Family } from "../families.ts";
import { type Flag, hasFlag, union } from "./flags.ts";
import { COMMON } from "./tools/all.ts";
import type { Flags } from "./tools/tool.ts";

export interface Traits {
  filtered: boolean;
  narrowed: boolean;
  dry: boolean;
  /** Exit code 0 is no pass. */
  lenient: boolean;
  formats: boolean;
}

/** One thing that a simple command runs. `make lint test` runs two. */
export interface Run extends Traits {
  family: Family;
  runner: string;
  args: string[];
  /** The values of its folder flags, in order. */
  dirs: string[];
}

const SWITCHES = new Set(["--lib", "--bins", "--doc"]);

export function valuedFlags({ values, dirs, narrows, filters }: Flags): string {
  return union(values, dirs, narrows, filters)
    .split(" ")
    .filter((name) => !SWITCHES.has(name))
    .join(" ");
}

export function traitsOf(flags: Flag[], meaning: Flags): Traits {
  return {
    filtered: hasFlag(flags, meaning.filters),
    narrowed: hasFlag(
      flags.filter(({ value }) => value !== "." && value !== "tsconfig.json"),
      meaning.narrows,
    ),
    dry: hasFlag(flags, union(COMMON.dry, meaning.dry)),
    lenient: hasFlag(flags, union(COMMON.lenient, meaning.lenient)),
    formats: hasFlag(flags, union(COMMON.fixes, meaning.fixes)),
  };
}

export function anyOf(...all: Partial<Traits>[]): Traits {
  const any = (trait: keyof Traits) => all.some((traits) => traits[trait] === true);
  return {
    filtered: any("filtered"),
    narrowed: any("narrowed"),
    dry: any("dry"),
    lenient: any("lenient"),
    formats: any("formats"),
  };
}

/** `file.py::name` and `file.rb:12` pick single tests, and `$ARGS` may. */
export function operandTraits(operands: string[]): Partial<Traits> {
  return {
    narrowed: operands.some((operand) => ![".", "./", "./..."].includes(operand)),
    filtered: operands.some((operand) => /::|\.\w{1,4}:\d|^\$\{?[\w@*]+\}?$/.test(operand)),
  };
}
