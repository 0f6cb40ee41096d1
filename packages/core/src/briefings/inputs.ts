export const briefingInputs = {};
