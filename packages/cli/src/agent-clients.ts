// A module of its own, so that loading it lazily keeps the rest of that package out of the bundle's start.
export { agentClients } from "@agentpack/clients";
