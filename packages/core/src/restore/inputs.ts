export const restoreInputs = {};
