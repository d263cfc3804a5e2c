import { readFile } from "node:fs/promises";
import { grouped } from "@galley/core/numeric";
import type { Row } from "@galley/review";
import { inOrder, summarise } from "@galley/review";
import type { ComponentChildren, VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import prettyMs from "pretty-ms";
import {
  Causes,
  type Column,
  causesOf,
  errorColumns,
  Figures,
  Histogram,
  PageTable,
  Rate,
  Table,
} from "../view/figures.tsx";
import { percent, whole } from "../view/format.ts";

const [MOST_PAGES, MOST_GROUPS] = [50, 25];
/** The lower edges of the columns, in milliseconds. */
const TIMES = [0, 50, 100, 200, 500, 1000, 2000, 5000, 10_000];

function Card({ title, note, children }: { title: string; note?: string; children: ComponentChildren }): VNode {
  return (
    <section class="card">
      <h2>
        {title} <span class="quiet">{note}</span>
      </h2>
      {children}
    </section>
  );
}

function timeColumns(rows: Row[]): Column[] {
  const columns = TIMES.map((edge, i) => ({ label: i ? `≥ ${prettyMs(edge)}` : `< ${prettyMs(TIMES[1])}`, count: 0 }));
  for (const row of rows) columns[TIMES.findLastIndex((edge) => row.milliseconds >= edge)].count++;
  return columns;
}

/** Groups of pages, worst first, each with its spread of error as a strip. */
function Groups({ noun, rows, groupOf }: { noun: string; rows: Row[]; groupOf(row: Row): string }): VNode {
  const groups = [...grouped(rows, groupOf)]
    .map(([name, some]) => ({ name, ...summarise(some) }))
    .sort((a, b) => (b.cer ?? 0) - (a.cer ?? 0));
  const note = groups.length > MOST_GROUPS ? `the worst ${MOST_GROUPS} of ${whole(groups.length)}` : "worst first";
  return (
    <Card title={`By ${noun.toLowerCase()}`} note={note}>
      <Table head={[noun, "Spread of error", "Estimated error", "Pages read", "Poor", "Failed"]} text={2}>
        {groups.slice(0, MOST_GROUPS).map((group) => (
          <tr key={group.name}>
            <td class="name">{group.name}</td>
            <td class="spread">
              <div>
                {errorColumns(group).map(({ label, count, class: kind }) => (
                  <span key={label} class={kind} style={{ flexGrow: count }} title={`${label}: ${whole(count)}`} />
                ))}
              </div>
            </td>
            <td>{group.cer !== null && <Rate cer={group.cer} />}</td>
            <td>{whole(group.counts.ok + group.counts.blank)}</td>
            <td>{whole(group.poor)}</td>
            <td>{whole(group.counts.failed)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Report({ results, rows, version }: { results: string; rows: Row[]; version: string }): VNode {
  const summary = summarise(rows);
  const read = rows.filter((row) => row.status === "ok" || row.status === "blank");
  const withText = read.filter((row) => row.status === "ok");
  const made = new Date().toISOString().slice(0, 16).replace("T", " ");
  const uncovered = inOrder(
    read.filter((row) => row.uncovered > 0),
    "uncovered",
  );
  return (
    <main class="column">
      <header>
        <h1>{results}</h1>
        <p class="quiet">
          Reported by Galley {version} on {made} UTC
        </p>
      </header>
      <div class="pair">
        <section class="card">
          <Figures summary={summary} />
        </section>
        <Card title="Pages by estimated character error">
          <Histogram columns={errorColumns(summary)} />
        </Card>
      </div>
      {summary.failures.length > 0 && (
        <Card title="Failures">
          <Causes causes={causesOf(summary)} />
        </Card>
      )}
      <Groups
        noun="Folder"
        rows={rows}
        groupOf={({ name }) => name.slice(0, name.lastIndexOf("/") + 1) || "(top level)"}
      />
      <Groups noun="Language" rows={withText} groupOf={({ language }) => language ?? "(none fitted)"} />
      <Card title="Pages by reading time" note={`${prettyMs(summary.milliseconds)} in all`}>
        <Histogram columns={timeColumns(read)} />
      </Card>
      <Card title="The worst pages" note="the CSV beside this report has every page">
        <PageTable rows={inOrder(withText, "worst").slice(0, MOST_PAGES)} />
      </Card>
      {uncovered.length > 0 && (
        <Card title="The most uncovered ink" note={`${percent(uncovered.length / read.length)} of pages have some`}>
          <PageTable rows={uncovered.slice(0, MOST_GROUPS)} />
        </Card>
      )}
      <p class="quiet">
        Error rates are the engine's own estimates for the lines that it found, before any correction. Text that it
        missed, and lines in the wrong order, are not in them. Uncovered ink looks like text and lies outside every
        line.
      </p>
    </main>
  );
}

/** One page that needs no other file and runs no script. */
export async function writeHtml(results: string, rows: Row[], version: string): Promise<string> {
  const styles = await readFile(new URL("report.css", import.meta.url), "utf8");
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`Galley report: ${results}`}</title>
        <style dangerouslySetInnerHTML={{ __html: styles }} />
      </head>
      <body>
        <Report results={results} rows={rows} version={version} />
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
