export const searchInputs = {};
