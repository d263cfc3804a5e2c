/** What the console and the report both show. */
import type { Cause, FoundRow, Row, Summary, Totals } from "@galley/review";
import { bandOf, POOR } from "@galley/review/scale";
import type { ComponentChildren, VNode } from "preact";
import { bandName, counted, percent, whole } from "./format.ts";

/** @param linkTo Gives the address of the list of one kind of row. */
export function Figures({ summary, linkTo }: { summary: Summary; linkTo?(show: string): string }): VNode {
  const { counts, read, failedSources, cer, medianCer, poor, uncovered, corrected } = summary;
  const skipped = counts.skipped ? `${counted(counts.skipped, "other file")} skipped` : "sources still to read";
  const figures: { name: string; value: string; note: string; show?: string; isBad?: boolean; noteShow?: string }[] = [
    { name: "Pages read", value: whole(read), note: `${whole(counts.blank)} blank`, noteShow: "blank" },
    { name: "Estimated error", value: percent(cer), note: `${percent(medianCer)} on the median page` },
    { name: "Poor pages", value: whole(poor), note: `${percent(POOR)} error or more` },
    { name: "Corrected", value: whole(corrected), note: "lines, with those confirmed", show: "corrected" },
    { name: "Failed", value: whole(failedSources), note: "sources, whole or in part", show: "failed", isBad: true },
    { name: "Pending", value: whole(counts.pending), note: skipped, show: "pending", noteShow: "skipped" },
    { name: "Unread", value: whole(counts.unread), note: "pages with writing, none read", show: "unread", isBad: true },
    { name: "Uncovered ink", value: whole(uncovered), note: "pages to check for gaps", show: "uncovered" },
  ];
  const linked = (text: string, show?: string): ComponentChildren =>
    show && linkTo && /^[1-9]/.test(text) ? <a href={linkTo(show)}>{text}</a> : text;
  return (
    <dl class="figures">
      {figures.map(({ name, value, note, show, isBad, noteShow }) => (
        <div key={name} class={isBad && value !== "0" ? "bad" : undefined}>
          <dt>{name}</dt>
          <dd>{linked(value, show)}</dd>
          <dd>{linked(note, noteShow)}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Column {
  label: string;
  count: number;
  class?: string;
  href?: string;
}

export function Histogram({ columns }: { columns: Column[] }): VNode {
  const most = Math.max(1, ...columns.map(({ count }) => count));
  return (
    <div class="histogram">
      {columns.map(({ label, count, href, class: kind }) => (
        <a key={label} href={href} class={kind} aria-label={`${label}: ${counted(count, "page")}`}>
          <span class="count">{whole(count)}</span>
          <span class="bar" style={{ height: count ? `max(2px, ${(count / most).toFixed(3)} * (100% - 46px))` : 0 }} />
          <span class="label">{label}</span>
        </a>
      ))}
    </div>
  );
}

export function errorColumns({ bands }: Totals): Column[] {
  return bands.map((count, band) => ({ label: bandName(band), count, class: `band-${band}` }));
}

export function Rate({ cer }: { cer: number }): VNode {
  return <span class={`rate band-${bandOf(cer)}`}>{percent(cer)}</span>;
}

export function Table({
  head,
  text = 1,
  kind = "",
  children,
}: {
  head: string[];
  /** How many columns hold text. The rest hold figures. */
  text?: number;
  kind?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <table class={`text-${text} ${kind}`}>
      <thead>
        <tr>
          {head.map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

const STATUS_WORDS: Partial<Record<Row["status"], string>> = { unread: "unread writing", pending: "not read yet" };

/** A long path breaks after a slash before it breaks anywhere else. */
function Name({ name }: { name: string }): VNode {
  return <>{name.split(/(?<=\/)/).flatMap((part, i) => (i ? [<wbr key={i} />, part] : [part]))}</>;
}

function Counts({ row }: { row: Row }): VNode {
  const orNothing = (count: number): string => (count ? whole(count) : "");
  const status = (
    <span class={row.status === "unread" ? "bad" : "quiet"}>{STATUS_WORDS[row.status] ?? row.status}</span>
  );
  return (
    <>
      <td>{row.status === "ok" ? <Rate cer={row.cer} /> : status}</td>
      <td>
        {row.words > 0 && (
          <>
            {whole(row.doubtful)} <span class="quiet">of {whole(row.words)}</span>
          </>
        )}
      </td>
      <td>{orNothing(row.lines)}</td>
      <td>{orNothing(row.uncovered)}</td>
      <td>{orNothing(row.corrected)}</td>
      <td>{row.language}</td>
    </>
  );
}

export function PageTable({ rows, linkTo }: { rows: FoundRow[]; linkTo?(row: Row): string }): VNode {
  const head = [
    "Source",
    "Page",
    "Estimated error",
    "Doubtful words",
    "Lines",
    "Uncovered ink",
    "Corrected",
    "Language",
  ];
  return (
    <Table head={head} kind="page-table">
      {rows.map((row) => (
        <tr key={`${row.page} ${row.name}`}>
          <td class="name">
            <a href={row.page ? linkTo?.(row) : undefined}>
              <Name name={row.name} />
            </a>
            {Boolean(row.snippet?.length) && (
              <p class="snippet">
                {row.snippet?.flatMap(({ text, isHit }, i) => [
                  i > 0 && " ",
                  isHit ? <mark key={i}>{text}</mark> : text,
                ])}
              </p>
            )}
          </td>
          <td>{row.page || "all"}</td>
          {row.error ? (
            <td colSpan={6} class={`cause ${row.status}`}>
              <b>{row.error.code}</b> {row.error.message}
            </td>
          ) : (
            <Counts row={row} />
          )}
        </tr>
      ))}
    </Table>
  );
}

export function Causes({ causes, heading = "Failed" }: { causes: Cause[]; heading?: "Failed" | "Skipped" }): VNode {
  return (
    <Table head={["Cause", "Example", heading]} text={2}>
      {causes.map(({ code, count, example }) => (
        <tr key={code}>
          <td class={`cause ${heading.toLowerCase()}`}>
            <b>{code}</b>
          </td>
          <td class="name">{example}</td>
          <td>{whole(count)}</td>
        </tr>
      ))}
    </Table>
  );
}
