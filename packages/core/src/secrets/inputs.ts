export const secretsInputs = {};
