const SLICE_MS = 50;

export interface Pace {
  due(): boolean;
  rest(): Promise<void>;
}

/** Synchronous file calls are several times quicker than promised ones. A long run of them rests, so a server answers. */
export function pace(sliceMs: number = SLICE_MS): Pace {
  let since = Date.now();
  return {
    due: () => Date.now() - since > sliceMs,
    async rest() {
      await new Promise((resolve) => setImmediate(resolve));
      since = Date.now();
    },
  };
}
