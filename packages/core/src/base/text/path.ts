/** The last step of a path that uses `/`. */
export const baseName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
