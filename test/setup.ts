import fc from "fast-check";
import { SEED } from "./sample.ts";

fc.configureGlobal({ seed: SEED });

// The developer's own git and Agentpack settings must not reach code under test.
for (const name of Object.keys(process.env)) {
  if (/^(GIT_|AGENTPACK_)/.test(name)) delete process.env[name];
}
process.env.GIT_CONFIG_GLOBAL = "/dev/null";
process.env.GIT_CONFIG_NOSYSTEM = "1";
