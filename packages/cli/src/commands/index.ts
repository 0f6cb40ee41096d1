import type { Group } from "../args/command.ts";

/** Every command, in the order of the help page. */
export const agentpack: Group = {
  description:
    "Keeps where a coding task stands, checks it against the files, and gives it back within a token budget.",
  examples: ["init", 'task start "Fix the double charge"', "run -- npm test", "resume"],
  commands: {
    init: async () => (await import("./init.ts")).init,
    status: async () => (await import("./status.ts")).status,
    resume: async () => (await import("./resume.ts")).resume,
    task: async () => (await import("./task.ts")).task,
    plan: async () => (await import("./plan.ts")).plan,
    record: async () => (await import("./record.ts")).record,
    note: async () => (await import("./note.ts")).note,
    retract: async () => (await import("./retract.ts")).retract,
    source: async () => (await import("./source.ts")).source,
    run: async () => (await import("./run.ts")).run,
    evidence: async () => (await import("./evidence.ts")).evidence,
    claim: async () => (await import("./claim.ts")).claim,
    audit: async () => (await import("./audit.ts")).audit,
    report: async () => (await import("./report.ts")).report,
    checkpoint: async () => (await import("./checkpoint.ts")).checkpoint,
    diff: async () => (await import("./diff.ts")).diff,
    restore: async () => (await import("./restore.ts")).restore,
    storage: async () => (await import("./storage.ts")).storage,
    show: async () => (await import("./show.ts")).show,
    replay: async () => (await import("./replay.ts")).replay,
    search: async () => (await import("./search.ts")).search,
    context: async () => (await import("./context.ts")).context,
    roots: async () => (await import("./roots.ts")).roots,
    export: async () => (await import("./export.ts")).exportResume,
    import: async () => (await import("./import.ts")).importChat,
    secrets: async () => (await import("./secrets.ts")).secrets,
    clients: async () => (await import("./clients.ts")).clients,
    hook: async () => (await import("./hook.ts")).hook,
    mcp: async () => (await import("./mcp.ts")).mcp,
  },
};
