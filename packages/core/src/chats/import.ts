export const importChat = async (): Promise<never> => Promise.reject(new Error("not written yet"));
