import type { Family } from "../families.ts";

/** Phrases are patterns over lower-case words. Every repeat in them is bounded, which keeps reading linear. */
const NOUN = "(?: (?:suites?|runs?|cases?|steps?|jobs?|checks?|status|results?|command|summary))?";

export const SUBJECTS: [Family, string][] = [
  ["typecheck", `(?:type[- ]?check(?:s|ing|er)?|check[-:]types|types?|typings?|typescript|ts)${NOUN}`],
  ["typecheck", "tsc|vue-tsc|tsgo|mypy|pyright|cargo check"],
  ["lint", `(?:lint(?:s|ers?|ing)?|eslint|biome|ruff|clippy|rubocop|flake8|pylint|golangci-lint|go vet)${NOUN}`],
  ["build", `(?:builds?|compilation|compiler?)${NOUN}`],
  ["test", `(?:tests?|testing|specs?|suites?|e2e|doctests?)${NOUN}`],
  ["test", "vitest|jest|pytest|mocha|rspec|phpunit|ctest|nextest|unittest|(?<=\\d )examples(?= , \\d{1,9} failure)"],
  ["doctor", "doctor"],
  ["release", "release (?:checks?|dry[- ]run)|publish dry[- ]run"],
];

/** Verbs that name their own family: "it compiles". */
const HOW = "(?= (?:clean(?:ly)?|success\\w{0,5}|fine|ok|again|now|without|with no|and|[,;])| ?$)";
export const VERBS: [Family, string][] = [
  ["typecheck", `(?:typescript|tsc) compile[sd]${HOW}`],
  ["build", "builds? to work"],
  ["build", `(?:compiles|compiled|built|(?<=(?:it|project|code|app|everything|package|crate|still|now) )builds)${HOW}`],
  ["build", "(?<=(?:not|no longer|to) )(?:compiles?|builds?)"],
  ["typecheck", `type-?checked${HOW}|(?<=(?:it|project|code|everything) )type[- ]?checks|(?<=not )type[- ]?check`],
];

/** Programs whose name starts a command in backticks. */
export const RUNNERS =
  "npm|pnpm|yarn|bun|bunx|npx|deno|node|make|just|mise|task|turbo|nx|cargo|go|uv|poetry|python3?|mvnw?|gradlew?|dotnet|bundle|rake|mix|swift|vite|next|playwright";

/** What a word does in a clause, as one letter, so that the grammar can be patterns over letters. The first row wins. */
export const ROLES: [string, string][] = [
  // Fillers that would otherwise be read as something else.
  ["", "as expected|as well|so far|at all|once (?:more|again)|before (?:committing|finishing|pushing)"],
  ["", "(?:i )?can confirm(?: that)?|(?:confirmed|verified|note) that|(?:happy|glad) to (?:report|say)(?: that)?"],
  ["", "when (?:run|i run (?:it|them))"],
  ["P", "exit(?:s|ed)?(?: with)?(?: code| status)? 0|(?:error|warning)-free|looks? good"],
  ["F", "exit(?:s|ed)?(?: with)?(?: code| status)? (?:[1-9]\\d{0,2}|non-?zero)|(?:errors|errored|times|timed) out"],
  ["N", "(?:could not|not able to|unable to|cannot|failed to) get"],
  [
    "V",
    "not (?:yet |been )?(?:confirmed|verified|checked|seen|know|true|say(?:ing)?|claim(?:ing)?|mean|shown?|proven?)",
  ],
  ["w", "(?<=(?:did|do|ran|run) a )clean|(?:line|page) breaks"],
  ["G", "(?:old|original|earlier|previous) ones"],
  // Some of the tests, by their place.
  ["O", "(?<=the )(?:(?:first|second|third)(?! (?:test )?runs?\\b)(?: one)?|(?:rest|others)(?= (?:still )?fail))"],
  [
    "B",
    "(?:on|against|with) the (?:old|original|previous|unfixed|unpatched) (?:code|version|implementation|engine|source)",
  ],
  ["T", "^(?:after|with) (?:the|this|that|my) fix ,|(?:after|with) (?:the|this|that|my) fix"],
  ["", "(?<=(?:tests|build|suite|lint) )to(?= pass)"],
  ["N", "no longer|not|never|neither"],
  // A condition: nothing around it is asserted.
  ["C", "if|unless|once|until|when|whenever|whether|assuming|provided|as long as|in case|as soon as"],
  ["C", "without (?:the|this|my) (?:fix|change|patch)"],
  // A hedge, a plan, an instruction or another's word: nothing after it is asserted.
  ["V", "should|would|could|might|may|must|will|shall|can|cannot|probably|likely|hopefully|presumably|maybe|perhaps"],
  ["V", "think|believe|expect(?:ed|s)?|hope|assume|guess|suspect|seems?|appears?|unsure|sure|unclear|unable|supposed"],
  ["V", "ensures?|ensuring|verify|confirm|check (?:that|the)|please|let me|let us|needs?|wants?|going to|plan to|todo"],
  ["V", "to (?:make|get|keep|see|check)|so that|try(?:ing)?|requires?|goal|said|says?|claim(?:s|ed)?|according to"],
  [
    "V",
    "told|mentioned|(?:you|user|agent|author) (?:reported|asked|wrote)|reported that|reportedly|states|^(?:run|make|get|keep|fix)",
  ],
  ["K", "skip(?:ped|s)?|ignored|pending|untested|unverified|n/a|disabled|xfailed"],
  [
    "B",
    "before|previously|initially|originally|earlier|at first|used to|formerly|yesterday|(?:was|were|had been)(?= (?:failing|broken|red|passing))",
  ],
  ["|", "except(?: that)?(?= (?:i|we) )"],
  ["X", "except(?: for)?|apart from|aside from|other than|all but|(?<=pass(?:es|ed)? )but for"],
  ["|", "but|however|although|though|whereas|while|because|since|so|;"],
  [",", "and|&|\\+|,|\\(|\\)|then|which"],
  ["T", "now|again"],
  ["L", "still|remain(?:s|ing)?|left|there (?:is|are)"],
  ["P", "pass(?:es|ed|ing)?|succeed(?:s|ed)?|success(?:ful(?:ly)?)?|green|clean(?:ly)?|ok|okay|fine|happy"],
  [
    "F",
    "fail(?:s|ed|ing)?(?! to (?:compile|build))|broken?|breaks|red|crash(?:es|ed)|complains(?: about [^,;]{1,60}?(?= [,;]|$))?|errored|unsuccessful",
  ],
  ["N", "fail(?:s|ed|ing)? to"],
  ["E", "errors?|failures?|issues?|problems?|violations?|complaints?|offen[cs]es?"],
  ["W", "warnings?|regressions?"],
  ["Z", "no|zero|0|none|nothing|without"],
  ["#", "\\d[\\d,.]{0,12}%?|one|two|three|four|five|six|seven|eight|nine|ten|some|several|few|many|couple"],
  ["M", "most(?:ly)?|almost|nearly|partially"],
  ["Y", "✓"],
  ["U", "✗"],
  ["L", "unrelated|(?<=(?:is|are) )pre-?existing"],
  ["D", "fix(?:ed|es|ing)|resolved|addressed|corrected|repaired|cleared|gone"],
  ["A", "add(?:ed|s)?|wrote|written|created|updated?|removed|deleted|changed|refactored|moved|renamed|implemented"],
  ["R", "(?:re-?)?(?:ran|runs?|running)|executed|checked"],
  ["G", "all|everything|both|they|checks"],
  ["h", "with|has|have|reports?|reported|shows?|showed|found|finds|gives|produces|returns|returned|throws"],
  ["p", "in|on|for|of|at|under|across|after|from|against|due to|by|i|we"],
  ["t", "that|to"],
  ["a", "the|an?|my|our|your|its|their|this|these|those|them"],
  [":", ":"],
  ["", "is|are|was|were|be|been|do|does|did|had|it|also|too|yet|already|just|only|or|nor|any|every|each|total"],
  ["", "continues? to|c[oa]mes? back|stays?|complete[sd]|finishe[sd]|went|goes|here|anymore|unit|integration|new"],
  ["", `existing|pre-?existing|full|whole|entire|other|[a-z]{2,14}ly|(?:${RUNNERS})(?: run)?`],
];

/** Headings and lead-ins of lists that hold no statement about the present. */
export const SILENT_SECTION =
  /\b(?:next steps?|to-?do|plan|how to|to (?:verify|test|reproduce|check)|before|acceptance|criteria|goals?|expected|requirements|make sure|ensure|please|should|will|if|said|says|wrote|not (?:run|verified)|(?:original|initial) \w{1,12})\b|^(?:the )?(?:problem|background|root cause)\W{0,3}$/i;

/** Table columns that hold no statement about the present. */
export const SILENT_COLUMN = /\b(?:before|expected|previous|baseline|was|old|main|notes?|description|purpose)\b/i;
