// Text preparation and collocations beside scikit-learn, NLTK and Kiwi.
import { availableParallelism } from "node:os";
import { cellTexts, type Table } from "../ts/io/table.js";
import { publicData } from "./data.js";
import { built } from "./ours.js";
import { runScript } from "./peers.js";
import { printTable, time } from "./print.js";

const { collocations, dtm, readTable } = built;

/** Each corpus, and which of its documents Kiwi gets: one in so many, since it is slow. */
const KOREAN: [string, string, number][] = [
  ["Press releases", "ko-press/releases", 20],
  ["Petitions", "ko-petitions/petitions", 10],
  ["Film reviews", "ko-reviews/reviews", 20],
];
/** The rules were tuned on samples that start at the first document. */
const FIRST_SAMPLED = 7;
const EVERY_WORD = { text: "text", minCount: 1, maxShare: 1, defaultStopWords: false };

async function fastest(
  runs: number,
  run: () => Promise<{ timing: { fitSeconds: number } }>,
): Promise<number> {
  let best = Infinity;
  for (let i = 0; i < runs; i++) best = Math.min(best, (await run()).timing.fitSeconds);
  return best;
}

export async function benchEnglish({ hasPeers }: { hasPeers: boolean }): Promise<void> {
  const file = publicData("corpora/reuters/articles.jsonl.gz");
  if (!file) return;
  const table = await readTable(file);
  const jobs = [
    [
      "Text to a document-term matrix",
      "CountVectorizer",
      "dtm",
      (backend) => dtm(table, { backend, threads: 1 }),
    ],
    [
      "Counting all bigrams, and scoring them by G²",
      "NLTK",
      "bigrams",
      (backend) => collocations(table, { ...EVERY_WORD, backend, threads: 1 }),
    ],
  ] as [
    string,
    string,
    string,
    (backend: "native" | "wasm") => ReturnType<typeof dtm | typeof collocations>,
  ][];
  const rows: string[][] = [];
  for (const [job, peer, task, run] of jobs) {
    const theirs = hasPeers
      ? runScript<{ seconds: number }>("python", "text.py", [task, file]).seconds
      : undefined;
    const shown = (seconds: number): string =>
      time(seconds) + (theirs ? `, ${(theirs / seconds).toFixed(1)}×` : "");
    const [native, wasm] = [
      await fastest(5, () => run("native")),
      await fastest(5, () => run("wasm")),
    ];
    rows.push([job, theirs ? `${peer}: ${time(theirs)}` : "", shown(native), shown(wasm)]);
  }
  printTable("Reuters, from raw text", ["Job", "Peer", "latentkit native", "latentkit wasm"], rows);
}

/** F1 over the mentions of Hangul nouns, document by document. */
async function agreement(
  texts: string[],
  reference: string[][],
  splitCompounds: boolean,
): Promise<string> {
  const { matrix, vocabulary } = await dtm({ text: texts }, { ...EVERY_WORD, splitCompounds });
  const isHangul = (word: string): boolean => /[가-힣]/.test(word);
  let [shared, all] = [0, 0];
  reference.forEach((nouns, row) => {
    all += nouns.filter(isHangul).length;
    for (let entry = matrix.ends[row - 1] ?? 0; entry < matrix.ends[row]; entry++) {
      const [{ word }, count] = [vocabulary[matrix.words[entry]], matrix.counts[entry]];
      if (!isHangul(word)) continue;
      all += count;
      shared += Math.min(count, nouns.filter((noun) => noun === word).length);
    }
  });
  return ((2 * shared) / all).toFixed(3);
}

function textsOf({ columns }: Table): string[] {
  return columns.filter(({ name }) => name === "text").flatMap(cellTexts);
}

export async function benchKorean({ hasPeers }: { hasPeers: boolean }): Promise<void> {
  const speed = (texts: string[], seconds: number): string =>
    `${Math.round(texts.reduce((sum, text) => sum + text.length, 0) / seconds / 1000)}k`;
  const rows: string[][] = [];
  for (const [name, path, step] of KOREAN) {
    const file = publicData(`corpora/${path}.jsonl.gz`);
    if (!file) return;
    const table = await readTable(file);
    const texts = textsOf(table);
    const sample = texts.filter((_, row) => row % step === FIRST_SAMPLED);
    const ours = async (text: string[], threads: number): Promise<string> =>
      speed(text, await fastest(1, () => dtm({ text }, { threads })));
    const speeds = [
      await ours(sample, 1),
      await ours(texts, 1),
      await ours(texts, availableParallelism()),
    ];
    const kiwi =
      hasPeers &&
      runScript<{ seconds: number; whole: string[][]; split: string[][] }>("python", "text.py", [
        "kiwi",
        file,
        `${FIRST_SAMPLED}`,
        `${step}`,
      ]);
    const scores = kiwi
      ? [await agreement(sample, kiwi.whole, false), await agreement(sample, kiwi.split, true)]
      : ["", ""];
    rows.push([name, kiwi ? speed(sample, kiwi.seconds) : "", ...speeds, ...scores]);
  }
  const header = [
    "Corpus",
    "Kiwi, sample",
    "latentkit, sample",
    "Whole corpus",
    `${availableParallelism()} threads`,
  ];
  printTable(
    "Korean nouns: characters per second, and F1 against Kiwi",
    [...header, "F1, compounds whole", "F1, split"],
    rows,
  );
}
