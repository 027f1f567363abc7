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

export function isNoun({ pos }: Morpheme): boolean {
  return pos === "NNG" || pos === "NNP";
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
/** After a noun, these are a particle or the copula more often than part of it. */
const NO_SUFFIX =
  /^(들|님|씩|쯤|끼리|째|짜리|여|네|임|인|중인|의|가|이|도|로|은|만|간|분|시|함|한|일)$/;

function corrected(given: Morpheme[], followsNumber: boolean): Morpheme[] {
  return given.flatMap((morpheme, index): Morpheme[] => {
    const { text } = morpheme;
    const other = [{ text, pos: "X" }];
    const isTail = isNoun(morpheme) || morpheme.pos === "XSN";
    const [previous, next] = [given[index - 1], given[index + 1]];
    if (!isTail) return [morpheme];
    if (followsNumber && index === 0 && COUNTER.test(text)) return other;
    if (VERB_SYLLABLE.test(text) && text.length < 4) return other;
    if (VERB_LIKE.test(text)) return other;
    const isLast = !next || !isNoun(next);
    if (previous && isLast && previous.text.length > 1 && NO_SUFFIX.test(text)) return other;
    const bare = next ? text : text.replace(SWALLOWED, "");
    return bare === text ? [morpheme] : [{ ...morpheme, text: bare }, ...other];
  });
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
    return corrected(own, before === "1");
  };
}
