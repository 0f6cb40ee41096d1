export const storageInputs = {};
