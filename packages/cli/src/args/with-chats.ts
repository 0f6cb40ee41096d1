/** The flag of every command whose output is meant to leave the machine. */
export const WITH_CHATS = {
  withChats: { description: "Add what was said in the task's chats", type: "switch" },
} as const;
