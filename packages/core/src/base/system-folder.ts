/**
 * A working folder that belongs to no project. Windows looks for a program in the working folder before `PATH`, so git
 * is started here, and is pointed at the project with `-C`.
 */
export const systemFolder = (env: Record<string, string | undefined>): string => env.SystemRoot ?? "/";
