import ts from "typescript";

const isOurs = (symbol: ts.Symbol | undefined): boolean =>
  symbol?.declarations?.some((node) => !node.getSourceFile().fileName.includes("/node_modules/")) ?? false;

/** A member that one of our classes has from an engine's. */
const isInherited = (member: ts.Symbol): boolean =>
  !isOurs(member) && Boolean(member.declarations?.some(({ parent }) => ts.isClassDeclaration(parent)));

/** One line if it is short. Otherwise one member a line, so that a diff shows what changed. */
function braces(members: string[]): string {
  const line = members.length > 0 ? `{ ${members.join("; ")} }` : "{}";
  return line.length <= 100 ? line : `{\n${members.map((member) => member.replace(/^/gm, "  ")).join("\n")}\n}`;
}

/**
 * Gives a function that declares an export. Exported and third-party types are named. Our other types are spelled
 * out, because users depend on their shape though they cannot import them.
 */
export function signatures(checker: ts.TypeChecker, exported: ts.Symbol[]): (symbol: ts.Symbol) => string {
  const target = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const typeExports = exported.map(target).filter(({ flags }) => flags & ts.SymbolFlags.Type);
  const names = new Map(typeExports.map((symbol) => [checker.getDeclaredTypeOfSymbol(symbol), symbol.name]));
  // The checker cannot tell an alias of `string | null` from any other `string | null`.
  for (const type of names.keys()) {
    if (type.isUnion() && type.types.some(({ flags }) => flags & ts.TypeFlags.String)) names.delete(type);
  }
  const plain = (type: ts.Type) => checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
  const open = new Set<ts.Type>();

  function named(type: ts.Type): string {
    const known = names.get(type);
    if (known) return known;
    if (open.has(type)) return "(itself)";
    open.add(type);
    const text = spelled(type);
    open.delete(type);
    return text;
  }

  function optional(type: ts.Type, isOptional: boolean): string {
    return isOptional ? `?: ${type.isUnion() ? union(type, true) : named(type)}` : `: ${named(type)}`;
  }

  // Sorted, because the checker orders a union by when it first met each member.
  function union({ types }: ts.UnionType, defined = false): string {
    const members = types.filter(({ flags }) => !(defined && flags & ts.TypeFlags.Undefined));
    const whole = [...names.keys()].filter(
      (other) => other.isUnion() && other.types !== types && other.types.every((type) => members.includes(type)),
    ) as ts.UnionType[];
    const rest = members.filter((type) => !whole.some((other) => other.types.includes(type)));
    const texts = [...whole, ...rest].map((type) =>
      type.getCallSignatures().length ? `(${named(type)})` : named(type),
    );
    const both = texts.includes("true") && texts.includes("false");
    const sorted = [...new Set(texts.map((text) => (both && /^(true|false)$/.test(text) ? "boolean" : text)))].sort();
    return sorted.join(sorted.length > 20 ? "\n  | " : " | ");
  }

  function call(signature: ts.Signature): string {
    const parameters = signature.parameters.map((symbol) => {
      const node = symbol.valueDeclaration as ts.ParameterDeclaration | undefined;
      const name = (node?.dotDotDotToken ? "..." : "") + (symbol.name.startsWith("__") ? "options" : symbol.name);
      return name + optional(checker.getTypeOfSymbol(symbol), Boolean(node?.questionToken ?? node?.initializer));
    });
    const generic = signature.typeParameters ? `<${signature.typeParameters.map(plain).join(", ")}>` : "";
    return `${generic}(${parameters.join(", ")}) => ${named(signature.getReturnType())}`;
  }

  function property(symbol: ts.Symbol): string {
    const node = symbol.declarations?.[0];
    // What we pass on from an engine, such as Temporal's options, keeps the engine's names.
    if (node && !isOurs(symbol) && ts.isPropertySignature(node)) return node.getText().replace(/;$/, "");
    return symbol.name + optional(checker.getTypeOfSymbol(symbol), Boolean(symbol.flags & ts.SymbolFlags.Optional));
  }

  function spelled(type: ts.Type): string {
    if (type.isUnion()) return union(type);
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return plain(type);
    const standard = type.getProperty("~standard");
    if (standard && type.getProperty("~run"))
      return `Schema<${named(["types", "input"].reduce(field, checker.getTypeOfSymbol(standard)))}>`;
    const given = () => checker.getTypeArguments(type as ts.TypeReference);
    if (checker.isTupleType(type)) return `[${given().map(named).join(", ")}]`;
    const { symbol } = type;
    if (symbol && symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class) && !isOurs(symbol)) {
      // An engine's own type arguments would unfold without end.
      const builtIn = symbol.declarations?.[0]?.getSourceFile().fileName.includes("/typescript/lib/");
      const argument = (one: ts.Type) => (builtIn || isOurs(one.symbol) ? named(one) : plain(one));
      const arity = (type as ts.TypeReference).target?.typeParameters?.length ?? 0;
      return symbol.name + (arity > 0 ? `<${given().slice(0, arity).map(argument).join(", ")}>` : "");
    }
    const calls = type.getCallSignatures().map(call);
    const members = [
      ...checker.getIndexInfosOfType(type).map((index) => `[key: ${plain(index.keyType)}]: ${named(index.type)}`),
      ...type
        .getProperties()
        .filter((member) => !member.name.startsWith("__@") && !isInherited(member))
        .map(property)
        .sort(),
    ];
    return calls.length === 1 && members.length === 0 ? calls.join() : braces([...calls, ...members]);
  }

  const field = (type: ts.Type, name: string): ts.Type =>
    checker.getTypeOfSymbol(checker.getNonNullableType(type).getProperty(name) as ts.Symbol);

  return (alias) => {
    const symbol = target(alias);
    if (!(symbol.flags & ts.SymbolFlags.Type))
      return `const ${alias.name}: ${spelled(checker.getTypeOfSymbol(symbol))}`;
    const node = symbol.declarations?.[0] as ts.DeclarationWithTypeParameterChildren;
    // A generic alias has no shape until it is given its arguments.
    if (ts.isTypeAliasDeclaration(node) && node.typeParameters) return node.getText().replace(/^export |;$/g, "");
    const shape = spelled(checker.getDeclaredTypeOfSymbol(symbol));
    if (!(symbol.flags & ts.SymbolFlags.Class)) return `type ${alias.name} = ${shape}`;
    return `class ${alias.name} ${shape}, new ${checker.getTypeOfSymbol(symbol).getConstructSignatures().map(call)}`;
  };
}
