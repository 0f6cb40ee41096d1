export const rootInputs = {};
