export const briefingEvents = {};
