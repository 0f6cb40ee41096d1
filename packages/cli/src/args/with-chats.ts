/** The flag of every command whose output is meant to leave the machine. */
export const WITH_CHATS = {
  withChats: { description: "Include the task's chats: your prompts and the agent's messages", type: "switch" },
} as const;
