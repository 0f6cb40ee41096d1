import type { Context } from "../context.ts";

export async function roomForAutomatic(_ctx: Context): Promise<boolean> {
  return true;
}

export async function holdCap(_ctx: Context): Promise<void> {}
