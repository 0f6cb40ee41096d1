// A prompt that only asks to go on has no subject of its own. There is no model to ask, so it is told by its words.

const words = (list: string): Set<string> => new Set(list.split(" "));

const GO_ON = words(
  "continue cont contine contiue countinue resume proceed retry finish " +
    "continua continuar continuemos continuez continuer continuons continuare continuiamo sigue siga seguir sigamos " +
    "prosigue prosegui prossiga procedi reprends reprendre reprenez poursuis retoma retomar riprendi adelante avanti " +
    "weiter weitermachen fortfahren fortsetzen fort verder doorgaan fortsatt fortsæt fortsett jatka kontynuuj dalej " +
    "pokracuj pokracovat folytasd devam lanjut lanjutkan teruskan tiep tuloy ituloy endelea jari " +
    "продолжаи продолжаите продолжи продолжить продолжаем продолжим дальше далее продовжуи продовжити далі " +
    "συνεχισε המשך תמשיך تابع اكمل استمر واصل ادامه",
);
const PHRASES =
  /\b(?:go (?:on|ahead)|carry on|keep (?:going|on|working|at it)|pick (?:it |this )?up|take over|try again|left off|where were we|what s next)\b/g;
const UNSPACED =
  /[请請]?(?:继续|繼續|接着|接著)[做干吧啊呀]*|続(?:けて|きを?|行)(?:して)?(?:ください|下さい|お願いします|お願い|から)?|つづけて|계속\S*|이어서\S*|ทำต่อ|ต่อเลย|ต่อ|जारी(?: रख\S*)?|आगे(?: बढ़\S*)?/gu;
const FILLER = words(
  "please pls plz ok okay yes yeah yep sure now just then and so lets let s us can could you we i it this that the " +
    "with from where were was are left off stopped work working task job last previous prior chat session agent " +
    "what doing been have had on up there here hi hey thanks thank again your my our to a in of " +
    "por favor con donde lo dejaste dejamos onde parou de il la le les ou tu t es arrete vous plait te per favore " +
    "bitte mach machen fahre fahr sie ga prosze prosim et lutfen tuc silakan tolong rakho " +
    "пожалуиста даваи работу будь ласка بده 작업 진행해 진행해줘 해줘 주세요 工作 任务",
);

/** The prompt's words, with `true` for each that asks to go on. */
function tokensOf(text: string): (string | true)[] {
  const plain = text
    .slice(0, 400)
    .replace(UNSPACED, " continue ")
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .normalize("NFC")
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .replace(PHRASES, "continue");
  return plain.split(" ").flatMap((word) => (word ? GO_ON.has(word) || word : []));
}

/** True for "continue", "go on, please" and their kin in other languages. */
export function onlyGoesOn(text: string): boolean {
  const tokens = tokensOf(text);
  return tokens.includes(true) && tokens.every((token) => token === true || FILLER.has(token));
}

/** Also true where more follows, as in "continue, but leave the parser alone". */
export const asksToGoOn = (text: string): boolean =>
  tokensOf(text).find((token) => token === true || !FILLER.has(token)) === true;

/** "Yes" and "b" say something only beside the question that they answer. */
export const isShortAnswer = (text: string): boolean => text.trim().length < 16 && !/\p{Script=Han}{4}/u.test(text);
