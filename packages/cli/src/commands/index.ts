import type { Group } from "../args/command.ts";

/** Every command, under its heading on the help page. */
const sections = {
  "Every day": {
    install: async () => (await import("./install.ts")).install,
    status: async () => (await import("./status.ts")).status,
    resume: async () => (await import("./resume.ts")).resume,
    task: async () => (await import("./task.ts")).task,
    run: async () => (await import("./run.ts")).run,
    record: async () => (await import("./record.ts")).record,
    checkpoint: async () => (await import("./checkpoint.ts")).checkpoint,
    ui: async () => (await import("./ui.ts")).ui,
  },
  Records: {
    note: async () => (await import("./note.ts")).note,
    plan: async () => (await import("./plan.ts")).plan,
    source: async () => (await import("./source.ts")).source,
    retract: async () => (await import("./retract.ts")).retract,
    forget: async () => (await import("./forget.ts")).forget,
  },
  Checks: {
    evidence: async () => (await import("./evidence.ts")).evidence,
    claim: async () => (await import("./claim.ts")).claim,
    audit: async () => (await import("./audit.ts")).audit,
    report: async () => (await import("./report.ts")).report,
  },
  Files: {
    diff: async () => (await import("./diff.ts")).diff,
    restore: async () => (await import("./restore.ts")).restore,
  },
  History: {
    log: async () => (await import("./log.ts")).log,
    why: async () => (await import("./why.ts")).why,
    search: async () => (await import("./search.ts")).search,
    show: async () => (await import("./show.ts")).show,
    replay: async () => (await import("./replay.ts")).replay,
    context: async () => (await import("./context.ts")).context,
    roots: async () => (await import("./roots.ts")).roots,
  },
  Sharing: {
    sync: async () => (await import("./sync.ts")).sync,
    continue: async () => (await import("./sync.ts")).continueWork,
    bundle: async () => (await import("./bundle.ts")).bundle,
    export: async () => (await import("./export.ts")).exportResume,
    import: async () => (await import("./import.ts")).importChat,
  },
  "Set-up and upkeep": {
    init: async () => (await import("./init.ts")).init,
    uninstall: async () => (await import("./install.ts")).uninstall,
    clients: async () => (await import("./clients.ts")).clients,
    config: async () => (await import("./config.ts")).config,
    doctor: async () => (await import("./doctor.ts")).doctor,
    storage: async () => (await import("./storage.ts")).storage,
    secrets: async () => (await import("./secrets.ts")).secrets,
    completion: async () => (await import("./completion.ts")).completion,
  },
  "For agent clients": {
    hook: async () => (await import("./hook.ts")).hook,
    mcp: async () => (await import("./mcp.ts")).mcp,
  },
} satisfies Group["sections"];

export const agentpack: Group = {
  description: "Records your coding agent's work, checks it against the files, and hands it to the next chat.",
  examples: ["install --write", 'task start "Fix the double charge"', "run -- npm test", "resume"],
  commands: Object.assign({}, ...Object.values(sections)),
  sections,
};
