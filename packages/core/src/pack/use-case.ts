import type { Context } from "../ledger/context.ts";

/**
 * The functions behind some methods of the `Pack`, each given a context and a checked input. They are loaded on first
 * use, so that recording one line does not pay for the rest.
 */
export type UseCases<Methods> = {
  [Name in keyof Methods]: Methods[Name] extends (input: infer Input, options: infer Options) => infer Result
    ? () => Promise<(ctx: Context, input: NonNullable<Input>, options: Options) => Result>
    : never;
};
