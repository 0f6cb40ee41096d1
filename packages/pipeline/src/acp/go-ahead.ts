const ASSENT =
  "ok(?:ay)?|yes|yep|yeah|y|sure|lgtm|approved?|(?:looks|sounds) good(?: to me)?|go for it|try again|retry";
const ONWARD = "go(?: on| ahead)?|continue|proceed|resume|carry on|keep going|carry it out";
const VERB = "do|build|implement|execute|run|apply|start|finish|carry out";
const OBJECT = "(?:with )?(?:it|that|this|(?:the|this|that|your) (?:plan|task|work))|where you left off";
const FILLER = "please|thanks|thank you|now|then|and|just|let['’]?s|great|good";
const ORDER = new RegExp(`\\b(?:${ASSENT}|(?:${ONWARD}|${VERB})(?: (?:${OBJECT}))?)\\b`, "g");
const PADDING = new RegExp(`\\b(?:${FILLER})\\b|[\\s.,!;]`, "g");

/** True for "go" or "ok, please continue": words that say to go on, and nothing about how. */
export function isGoAhead(request: string): boolean {
  const text = request.toLowerCase().replace(/\s+/g, " ");
  const rest = text.replace(ORDER, "");
  return rest !== text && rest.replace(PADDING, "") === "";
}
