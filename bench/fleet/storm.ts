/** The long fault test: `npm run bench:storm -- [SEED] [SOURCES] [ROUNDS]`. It fails if anything is lost. */
import { weather } from "../../test/support/storm.ts";
import { onSite } from "./site.ts";

const [seed = 1, sources = 1500, rounds = 5] = process.argv.slice(2).map(Number);

await onSite(async (site) => {
  const struck = await weather(site, { seed, sources, rounds, say: console.log });
  console.log(`Seed ${seed}: nothing lost in ${struck.length} blows and ${site.proxy.faults} spoilt S3 requests.`);
});
