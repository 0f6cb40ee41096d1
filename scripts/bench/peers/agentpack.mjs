/** Our own side of the comparison, in the terms that `compare.mjs` asks for. */
export function agentpack({ agentpack, startServer }) {
  return {
    name: "agentpack",
    command: {
      write: (word, text) => agentpack("record", "decision", `${word} ${text}`),
      search: (word) => agentpack("search", word),
    },
    startServer,
    tools: {
      write: (word, text) => ["record_decision", { text: `${word} ${text}` }],
      search: (word) => ["recall", { query: word }],
      read: (written) => ["recall", { id: /decision (\w+)/.exec(written)[1] }],
    },
  };
}
