/**
 * For a command that goes through a whole pack and keeps little of it. Left alone, V8 answers the stream of short-lived
 * objects by growing its heap to several times what is in use.
 */
export function spareMemory(): void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  // A later V8 may have dropped these, and would say so on stderr.
  if (Number.parseInt(process.versions.v8, 10) > 13) return;
  setFlagsFromString("--semi-space-growth-factor=1");
  setFlagsFromString("--heap-growing-percent=20");
}
