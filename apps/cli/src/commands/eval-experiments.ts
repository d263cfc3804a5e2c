import { warn } from "@galley/command";
import type { Table } from "@galley/core/learn";
import { type ExperimentOptions, runExperiments } from "@galley/core/learn";
import { percentageChart } from "@galley/formats/write";
import { writeOwnFile } from "@galley/jobs";
import { inFolder, openStore, parseLocation } from "@galley/storage";
import { plainTable } from "./eval-tables.ts";

function markdown({ name, title, columns, rows, plot }: Table): string {
  const table = [columns, columns.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |\n`).join("");
  return `## ${title}\n\n${table}${plot ? `\n![${title}](${name}.svg)\n` : ""}`;
}

export async function experiments(flags: ExperimentOptions & { experiments: string; json?: boolean }): Promise<void> {
  const store = openStore();
  const out = parseLocation(flags.experiments);
  const tables: Table[] = [];
  await store.check(out);
  const write = (name: string, text: string, contentType: string): Promise<void> =>
    writeOwnFile({ store, onNotice: warn }, inFolder(out, name), contentType, [text]);
  for (const table of runExperiments(flags)) {
    const { name, title, columns, rows, plot } = table;
    tables.push(table);
    if (plot) await write(`${name}.svg`, percentageChart(title, columns, rows), "image/svg+xml");
    await write("experiments.md", tables.map(markdown).join("\n"), "text/markdown");
    if (!flags.json) console.log(`${title}\n${plainTable(columns, rows)}\n`);
  }
  await write("experiments.json", JSON.stringify(tables), "application/json");
  if (flags.json) console.log(JSON.stringify(tables));
  warn(`The tables and plots are in ${out}`);
}
