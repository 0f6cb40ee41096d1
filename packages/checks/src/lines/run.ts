import type { Family } from "../families.ts";
import { among, type Flag, hasFlag, union, valuesOf } from "./flags.ts";
import { flagSelects, namesOtherSettings } from "./selection.ts";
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
  /** It is a known tool itself, and no script or task. */
  direct?: true;
  /** The values of its folder flags, in order. */
  dirs: string[];
}

const SWITCHES = new Set(["--lib", "--bins", "--doc", "--examples", "--benches", "-N", "--non-recursive"]);

export function valuedFlags({ values, dirs, narrows, filters, settings }: Flags): string {
  return union(values, dirs, narrows, filters, settings)
    .split(" ")
    .filter((name) => !SWITCHES.has(name))
    .join(" ");
}

export function traitsOf(flags: Flag[], meaning: Flags): Traits {
  const listed = union(meaning.values, meaning.narrows, meaning.skips);
  const named = flags.filter(({ value }) => value !== "." && value !== "tsconfig.json");
  return {
    filtered: hasFlag(flags, meaning.filters) || flags.some((flag) => !among(listed, flag.name) && flagSelects(flag)),
    narrowed: hasFlag(named, meaning.narrows) || valuesOf(flags, meaning.settings).some(namesOtherSettings),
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
    filtered: operands.some((operand) => /::|\.\w{1,4}[:[]\d|^@|^\$\{?[\w@*]+\}?$/.test(operand)),
  };
}
