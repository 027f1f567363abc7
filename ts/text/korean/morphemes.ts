// The analyser's morphemes, with its usual slips on a word out of context put right.
import { GaruWasm, initSync } from "garu-ko/pkg/garu_wasm.js";
import { readAsset } from "#platform";
import { InputError } from "../../engine/errors.js";

/** `pos` is a tag of the Sejong set. */
export interface Morpheme {
  text: string;
  pos: string;
}

/** Takes Hangul, and what stands directly before it: nothing, a number, or a word. */
export type Analyse = (hangul: string, before: string) => Morpheme[];

export function isNoun(morpheme: Morpheme | undefined): boolean {
  return morpheme?.pos === "NNG" || morpheme?.pos === "NNP";
}

const COUNTER =
  /^([십백천만억조]*(여?[명원개건곳회년]|불|톤|달러|개소|개국|개월|시간|가구|가지|년[대도간생]|[일주월][간차째경]|명분|번째|단계|학년|[차호조항위대세시분초일월주점종인배편부층장기])?)$/;
/** Syllables that only a verb or its ending has: a final ㅆ, or the ㅅ that is typed for it. */
const VERB_SYLLABLE =
  /[았었였했갔왔봤됐됬겠웠졌쳤렸났샀줬놨겼셨혔렀썼컸있없봣햇겟엿됫밋잇웟왓졋쳣렷낫]/;
const VERB_LIKE = /^(해[주지줘]|주시|보시|하시)[기길고면]?$|^(볼만|보고)[하한함했은]/;
/** An unknown name may swallow its particle or ending. */
const SWALLOWED =
  /(?<=..)(를|(?<![마가노고])을|에[서게는도]|으로|처럼|까지|부터|이라는|입니다|[네어아]요|스러[운워])$/;
/** After a noun, these are a plural, an honorific, the copula or a verb more often than part of it. */
const NO_SUFFIX = /^(들|님|씩|쯤|끼리|째|짜리|여|네|임|인|중인|간|분|시|함|한|일)$/;
const PARTICLE = /^[의가이도로은만]$/;
/** At the end of a form, these are a suffix and a particle: 고령화가 has no painter in it. */
const SUFFIX_AND_PARTICLE = /^([화자사부]가|[제자사부원]의|제로)$/;

/** `index` counts from the first morpheme of Hangul. */
function corrected(given: Morpheme[], index: number, before: string): Morpheme {
  const [previous, morpheme, next]: (Morpheme | undefined)[] = [
    given[index - 1],
    given[index],
    given[index + 1],
  ];
  const { text, pos } = given[index];
  const as = (tag: string): Morpheme => ({ text, pos: tag });
  if (isNoun(morpheme) || pos === "XSN") {
    if (index === 0 && before === "1" && COUNTER.test(text)) return as("X");
    if ((VERB_SYLLABLE.test(text) && text.length < 4) || VERB_LIKE.test(text)) return as("X");
    const isNoPart = NO_SUFFIX.test(text) || (!next && PARTICLE.test(text));
    if (previous && previous.text.length > 1 && !isNoun(next) && isNoPart) return as("X");
    if (previous && !next && SUFFIX_AND_PARTICLE.test(text)) return { text: text[0], pos: "XSN" };
    // Names ending in ㄴ are far more common than a contracted 는.
    if (next?.text === "ㄴ" && next.pos === "JX") return { text: `${text}\u11ab`.normalize(), pos };
    if (!next) return { text: text.replace(SWALLOWED, ""), pos };
  }
  // No word starts with a particle or a bound noun, so this is an abbreviation such as 중기부.
  const isBound = text.length === 1 && /^(NNB|J|XSN)/.test(pos);
  if (index === 0 && before === "" && isBound && isNoun(next)) return as("XPN");
  if (isNoun(previous) && !next && pos === "NNB" && /^[수원]$/.test(text)) return as("XSN");
  // 접종자 is a person, and not "let it be a vaccination".
  if (isNoun(previous) && pos === "VCP" && next?.text === "자") return { text: "자", pos: "XSN" };
  if (pos === "XR" && (previous?.pos === "XPN" || /^[불부비무미]../.test(text))) return as("NNG");
  if (text === "하" && pos === "VV" && previous?.pos === "XR") return as("XSA");
  return text === "하" && pos === "VV" && isNoun(previous) ? as("XSV") : given[index];
}

let loading: Promise<GaruWasm> | undefined;

async function load(): Promise<GaruWasm> {
  if (typeof WebAssembly === "undefined") {
    throw new InputError(
      "Korean analysis needs WebAssembly, which is turned off here. Give --language en to keep Korean words as they are written.",
    );
  }
  const [code, model] = await Promise.all(["korean.wasm", "korean.gmdl"].map(readAsset));
  initSync({ module: await WebAssembly.compile(code) });
  return new GaruWasm(model);
}

export async function loadAnalyser(): Promise<Analyse> {
  loading ??= load();
  const garu = await loading.catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return (hangul, before) => {
    // Without the end of a sentence, the analyser takes many a whole form for one unknown noun.
    const { tokens }: { tokens: Morpheme[] } = garu.analyze(`${before}${hangul}.`);
    const own = tokens.slice(0, -1);
    if (before !== "") {
      const rest = own.shift()?.text.slice(before.length);
      if (rest) own.unshift({ text: rest, pos: "NNG" });
    }
    return own.map((_, index) => corrected(own, index, before));
  };
}
