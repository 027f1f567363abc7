// Writes examples/simulated-news.csv and simulated-blogs.csv. Run it with: npx tsx scripts/example-texts.ts
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../bench/random.js";
import { type CsvCell, csvChunks } from "../ts/io/csv.js";
import { ROOT } from "./shell.js";

/** `growth` is how a topic's weight changes over the two years. `newer` words are only in blogs. */
const TOPICS = [
  {
    words:
      "bus,train,station,traffic,road,fare,timetable,bridge,cycle lane,parking,junction,tram,driver,route,delay,commuter,platform,roadworks,ticket,bypass",
    newer: "scooter,rideshare,contactless,carpool",
    growth: 1,
  },
  {
    words:
      "school,teacher,pupil,exam,classroom,library,curriculum,college,parent,homework,lesson,grade,head teacher,nursery,scholarship,textbook,term,tutor,playground,literacy",
    newer: "webinar,tablet,homeschooling,flashcard",
    growth: 1,
  },
  {
    words:
      "hospital,nurse,doctor,patient,clinic,ward,surgery,vaccine,waiting list,ambulance,pharmacy,treatment,diagnosis,midwife,therapy,infection,dentist,screening,medicine,carer",
    newer: "telehealth,wearable,mindfulness,booster",
    growth: 0.3,
  },
  {
    words:
      "rent,housing,tenant,landlord,mortgage,flat,developer,estate,planning permission,eviction,deposit,builder,lease,property,bedroom,tower,renovation,shortage,buyer,plot",
    newer: "coliving,flatshare,retrofit,houseboat",
    growth: 3,
  },
  {
    words:
      "river,flood,rain,storm,drought,wetland,forest,pollution,sea wall,wildlife,recycling,drain,reservoir,heat,meadow,sewage,tree,erosion,habitat,tide",
    newer: "rewilding,microplastic,heatwave,composting",
    growth: 1,
  },
  {
    words:
      "match,goal,coach,stadium,league,striker,season,supporter,cup final,referee,captain,pitch,trophy,keeper,penalty,derby,injury,transfer,tournament,victory",
    newer: "livestream,esports,highlights,podcast",
    growth: 1,
  },
];

/** Apart from "residents", which is there to be dropped, these are all stop words. */
const SENTENCES = [
  "The _ and the _ are about the _.",
  "After the _, there was more _ than _.",
  "What about the _, the _ and the _?",
  "For residents, it is the _ or the _.",
  "There is no _ without _.",
];

const random = new Random(11);

function pick(list: string): string {
  const words = list.split(",");
  return words[random.choose(words.map((_, rank) => 1 / (rank + 3)))];
}

function article(id: string, time: number, newerShare: number): CsvCell[] {
  const paper = random.choose([1, 1]);
  const weights = TOPICS.map(
    ({ growth }, t) => growth ** (time - 0.5) * (t % 2 === paper ? 1.5 : 1),
  );
  const [main, other] = [random.choose(weights), random.choose(weights)];
  const sentences = Array.from({ length: 3 + random.poisson(2) }, () => {
    const { words, newer } = TOPICS[random.next() < 0.8 ? main : other];
    const frame = SENTENCES[random.choose([3, 3, 3, 1, 2])];
    return frame.replaceAll("_", () => pick(random.next() < newerShare ? newer : words));
  });
  const date = new Date(Date.UTC(2023, 0, 1 + Math.floor(time * 730))).toJSON().slice(0, 10);
  return [id, date, ["Morning", "Evening"][paper], sentences.join(" ")];
}

for (const [name, count, newerShare] of [
  ["news", 1000, 0],
  ["blogs", 400, 0.25],
] as const) {
  const rows = Array.from({ length: count }, (_, i) =>
    article(`simulated-${i + 1}`, i / count, newerShare),
  );
  const chunks = csvChunks(["id", "date", name === "news" ? "paper" : "site", "text"], rows);
  writeFileSync(join(ROOT, "examples", `simulated-${name}.csv`), [...chunks].join(""));
}
