// Writes examples/simulated-commuters.csv. Run it with: npx tsx scripts/example.ts
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../bench/random.js";
import { type CsvCell, csvChunks } from "../ts/io/csv.js";
import { ROOT } from "./shell.js";

const ITEMS = {
  satisfaction: ["Very dissatisfied", "Dissatisfied", "Neutral", "Satisfied", "Very satisfied"],
  value: ["Poor", "Fair", "Good", "Excellent"],
  punctual: ["Never", "Sometimes", "Often", "Always"],
  recommend: ["No", "Yes"],
};

// A remark has one word that counts, so that words are independent within a class, as the model assumes.
const CLASSES = [
  {
    share: 0.45,
    answers: [
      [1, 3, 14, 47, 35],
      [3, 17, 50, 30],
      [1, 12, 47, 40],
      [8, 92],
    ],
    delays: 0.8,
    minutes: [28, 8],
    remarks: [
      "Everyone is friendly",
      "It is always clean",
      "Very comfortable",
      "Quite reliable",
      "It is so quiet",
      "Really quick",
    ],
  },
  {
    share: 0.33,
    answers: [
      [35, 42, 16, 6, 1],
      [25, 45, 25, 5],
      [38, 50, 10, 2],
      [80, 20],
    ],
    delays: 5,
    minutes: [52, 14],
    remarks: [
      "Late again",
      "Often cancelled",
      "Too crowded",
      "So much waiting",
      "It is too slow",
      "Very unreliable",
    ],
  },
  {
    share: 0.22,
    answers: [
      [10, 30, 42, 15, 3],
      [72, 22, 5, 1],
      [3, 22, 50, 25],
      [55, 45],
    ],
    delays: 1.2,
    minutes: [40, 11],
    remarks: [
      "Those fares are too much",
      "Too expensive",
      "Why no discount",
      "It is overpriced",
      "Just look at the prices",
      "Not affordable",
    ],
  },
];

const random = new Random(7);

function respondent(id: number): CsvCell[] {
  const own = CLASSES[random.choose(CLASSES.map(({ share }) => share))];
  const answers = Object.values(ITEMS).map((levels, j) =>
    random.next() < 0.03 ? "" : levels[random.choose(own.answers[j])],
  );
  const remarks = Array.from({ length: random.poisson(1.6) }, () => {
    const { remarks } = random.next() < 0.85 ? own : CLASSES[random.choose([1, 1, 1])];
    return `${remarks[random.choose([6, 5, 4, 3, 2, 2])]}.`;
  });
  const minutes = Math.max(5, Math.round(own.minutes[0] + own.minutes[1] * random.normal()));
  return [
    `simulated-${id}`,
    ...answers,
    random.poisson(own.delays),
    minutes,
    remarks.join(" ") || "Nothing.",
  ];
}

const rows = Array.from({ length: 800 }, (_, i) => respondent(i + 1));
const header = ["id", ...Object.keys(ITEMS), "delays", "minutes", "comment"];
writeFileSync(
  join(ROOT, "examples", "simulated-commuters.csv"),
  [...csvChunks(header, rows)].join(""),
);
