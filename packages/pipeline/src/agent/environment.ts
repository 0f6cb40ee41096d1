import { HEADLESS } from "@agentpack/clients";

// What git sets for its hooks and aliases, and what would aim the agent's own hooks at another pack or task.
const LOCATION =
  /^(?:GIT_(?:DIR|COMMON_DIR|(?:IMPLICIT_)?WORK_TREE|INDEX_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NAMESPACE|PREFIX|GRAFT_FILE|SHALLOW_FILE|QUARANTINE_PATH)|AGENTPACK_(?:ROOT|TASK|ROLE)|OLDPWD|INIT_CWD)$/i;

/** This process's variables, without those that tie it to a repository or to the agent session that started it. */
export function inheritedEnvironment(cwd: string): NodeJS.ProcessEnv {
  const nesting = new Set(Object.values(HEADLESS).flatMap((client) => client.nesting));
  const kept = Object.entries(process.env).filter(([name]) => !LOCATION.test(name) && !nesting.has(name));
  // OpenCode believes PWD over its real folder.
  return { ...Object.fromEntries(kept), PWD: cwd };
}
