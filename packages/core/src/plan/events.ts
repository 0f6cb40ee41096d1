export const planEvents = {};
