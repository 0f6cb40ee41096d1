export const observe = async (): Promise<never> => Promise.reject(new Error("not written yet"));
