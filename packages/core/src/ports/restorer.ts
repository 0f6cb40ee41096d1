export type Restorer = Record<never, never>;
