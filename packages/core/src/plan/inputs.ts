export const planInputs = {};
