import { readFile } from "node:fs/promises";
import type { Catalogue, StaleScan, Summary, Totals } from "@galley/review";
import { type ComparisonSummary, comparedPages } from "@galley/review/compare";
import type { ComponentChildren, VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import prettyMs from "pretty-ms";
import { Causes, type Column, errorColumns, Figures, Histogram, PageTable, Rate, Table } from "../view/figures.tsx";
import { counted, percent, whole } from "../view/format.ts";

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

function timeColumns(counts: number[]): Column[] {
  return TIMES.map((edge, i) => ({ label: i ? `≥ ${prettyMs(edge)}` : `< ${prettyMs(TIMES[1])}`, count: counts[i] }));
}

/** The share of a group's text that is wrong or missing. A page that failed or went unread is wholly wrong. */
function loss({ counts: { ok, unread, failed }, cer }: Totals): number {
  return ((cer ?? 0) * ok + unread + failed) / (ok + unread + failed || 1);
}

/** Groups of pages, worst first, each with its spread of error as a strip. */
function Groups({ noun, totals, unnamed }: { noun: string; totals: Map<string, Totals>; unnamed: string }): VNode {
  const groups = [...totals]
    .map(([name, some]) => ({ name: name || unnamed, ...some }))
    .sort((a, b) => loss(b) - loss(a));
  const note = groups.length > MOST_GROUPS ? `the worst ${MOST_GROUPS} of ${whole(groups.length)}` : "worst first";
  return (
    <Card title={`By ${noun.toLowerCase()}`} note={note}>
      <Table head={[noun, "Spread of error", "Estimated error", "Pages read", "Poor", "Failed", "Pending"]} text={2}>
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
            <td>{whole(group.read)}</td>
            <td>{whole(group.poor)}</td>
            <td>{whole(group.failedSources)}</td>
            <td>{whole(group.counts.pending)}</td>
          </tr>
        ))}
      </Table>
    </Card>
  );
}

function Comparison({ summary }: { summary: NonNullable<ReportInput["comparison"]> }): VNode {
  const { counts, worst } = summary;
  return (
    <Card title="Beside earlier OCR" note={`${summary.earlier}, compared on ${summary.created.slice(0, 10)}`}>
      {summary.isStale && <p>Results have changed since then: run galley compare again.</p>}
      <Table
        head={[
          "Pages compared",
          "Agreement",
          "Galley likelier better",
          "Earlier likelier better",
          "Alike",
          "Not compared",
        ]}
        text={0}
      >
        <tr>
          <td>{whole(comparedPages(summary))}</td>
          <td>{percent(summary.agreement)}</td>
          <td>{whole(counts.galley)}</td>
          <td>{whole(counts.earlier)}</td>
          <td>{whole(counts.same)}</td>
          <td>{whole(counts.unmatched + counts.failed)}</td>
        </tr>
      </Table>
      {worst.length > 0 && (
        <Table
          head={["Where the earlier OCR leads by most", "Page", "Agreement", "Galley's errors", "Earlier errors"]}
          text={1}
        >
          {worst.map(({ name, page, comparison }) => (
            <tr key={`${name} ${page}`}>
              <td class="name">{name}</td>
              <td>{page}</td>
              <td>{percent(comparison?.agreement ?? 0)}</td>
              <td>{whole(comparison?.errors ?? 0)}</td>
              <td>{whole(comparison?.earlierErrors ?? 0)}</td>
            </tr>
          ))}
        </Table>
      )}
    </Card>
  );
}

export interface ReportInput {
  /** What `galley compare` last found. */
  comparison?: ComparisonSummary & { isStale: boolean };
  catalogue: Catalogue;
  summary: Summary;
  /** The sources whose scan has changed or gone. */
  stale: Map<string, StaleScan>;
  version: string;
}

const STALE_ADVICE: Record<StaleScan, string> = {
  changed: "changed after being read, so what is reported is the old text: run galley ocr again",
  gone: "could not be found, so the text cannot be checked against it: if scans have moved, give --sources",
};

export function staleNotes(stale: ReportInput["stale"]): string[] {
  return Object.entries(STALE_ADVICE).flatMap(([state, advice]) => {
    const names = [...stale].filter(([, own]) => own === state).map(([name]) => name);
    const others = names.length > 1 ? ` (and ${whole(names.length - 1)} more)` : "";
    return names.length ? [`The scan of ${names[0]}${others} ${advice}.`] : [];
  });
}

function Report({ catalogue, summary, stale, version, comparison }: ReportInput): VNode {
  const { results, pages } = catalogue;
  const { counts, read, uncovered } = summary;
  const made = new Date().toISOString().slice(0, 16).replace("T", " ");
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
      {stale.size > 0 && (
        <Card title="Results that may be out of date" note="the CSV's last column marks each">
          {staleNotes(stale).map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Card>
      )}
      {summary.failures.length > 0 && (
        <Card title="Failures">
          <Causes causes={summary.failures} />
        </Card>
      )}
      {summary.skipped.length > 0 && (
        <Card title="Skipped files">
          <Causes causes={summary.skipped} heading="Skipped" />
        </Card>
      )}
      {comparison && <Comparison summary={comparison} />}
      <Groups noun="Folder" totals={catalogue.groups("folder", { show: "all" })} unnamed="(top level)" />
      {counts.ok > 0 && (
        <Groups noun="Language" totals={catalogue.groups("language", { show: "read" })} unnamed="(none fitted)" />
      )}
      <Card title="Pages by reading time" note={`${prettyMs(summary.milliseconds)} in all`}>
        <Histogram columns={timeColumns(catalogue.readingTimes(TIMES))} />
      </Card>
      {counts.unread > 0 && (
        <Card title="Unread writing" note={`${counted(counts.unread, "page")} with writing of which none was read`}>
          <PageTable rows={pages.list({ show: "unread" }, 0, MOST_GROUPS)} />
        </Card>
      )}
      {counts.ok > 0 && (
        <Card title="The worst pages" note="the CSV beside this report has every page">
          <PageTable rows={pages.list({ show: "read", order: "worst" }, 0, MOST_PAGES)} />
        </Card>
      )}
      {uncovered > 0 && (
        <Card title="The most uncovered ink" note={`${percent(uncovered / read)} of pages have some`}>
          <PageTable rows={pages.list({ show: "uncovered", order: "uncovered" }, 0, MOST_GROUPS)} />
        </Card>
      )}
      <p class="quiet">
        Error rates are the engine's own estimates, before any correction. Lines in the wrong order are not in them.
        Uncovered ink looks like writing and lies outside every line.
      </p>
    </main>
  );
}

/** One page that needs no other file and runs no script. */
export async function writeHtml(input: ReportInput): Promise<string> {
  const styles = await readFile(new URL("report.css", import.meta.url), "utf8");
  const page = (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`Galley report: ${input.catalogue.results}`}</title>
        <style dangerouslySetInnerHTML={{ __html: styles }} />
      </head>
      <body>
        <Report {...input} />
      </body>
    </html>
  );
  return `<!doctype html>\n${renderToString(page)}\n`;
}
