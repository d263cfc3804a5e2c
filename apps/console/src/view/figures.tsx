/** What the console and the report both show. */
import type { Row, Summary } from "@galley/review";
import { bandOf, POOR } from "@galley/review/scale";
import type { ComponentChildren, VNode } from "preact";
import { bandName, counted, percent, whole } from "./format.ts";

export function Figures({ summary }: { summary: Summary }): VNode {
  const { counts, cer, medianCer, poor, uncovered, corrected } = summary;
  const figures = [
    ["Pages read", whole(counts.ok + counts.blank), `${whole(counts.blank)} blank`],
    ["Estimated error", percent(cer), `${percent(medianCer)} on the median page`],
    ["Poor pages", whole(poor), `${percent(POOR)} error or more`],
    ["Uncovered ink", whole(uncovered), "pages to check for gaps"],
    [
      "Failed",
      whole(counts.failed),
      counts.pending ? `${whole(counts.pending)} more pending` : "pages or whole sources",
    ],
    ["Corrected", whole(corrected), "lines, with those confirmed"],
  ];
  return (
    <dl class="figures">
      {figures.map(([name, value, note]) => (
        <div key={name} class={name === "Failed" && counts.failed ? "bad" : undefined}>
          <dt>{name}</dt>
          <dd>{value}</dd>
          <dd>{note}</dd>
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

export function errorColumns({ bands }: Summary): Column[] {
  return bands.map((count, band) => ({ label: bandName(band), count, class: `band-${band}` }));
}

export function Rate({ cer }: { cer: number }): VNode {
  return <span class={`rate band-${bandOf(cer)}`}>{percent(cer)}</span>;
}

export function Table({
  head,
  text = 1,
  children,
}: {
  head: string[];
  text?: number;
  children: ComponentChildren;
}): VNode {
  return (
    <table class={`text-${text}`}>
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

export function PageTable({ rows, linkTo }: { rows: Row[]; linkTo?(row: Row): string }): VNode {
  const orNothing = (count: number): string => (count ? whole(count) : "");
  return (
    <Table
      head={["Source", "Page", "Estimated error", "Doubtful words", "Lines", "Uncovered ink", "Corrected", "Language"]}
    >
      {rows.map((row) => (
        <tr key={`${row.page} ${row.name}`}>
          <td class="name">{linkTo && row.page ? <a href={linkTo(row)}>{row.name}</a> : row.name}</td>
          <td>{row.page || "all"}</td>
          {row.error ? (
            <td colSpan={6} class="failure">
              <b>{row.error.code}</b> {row.error.message}
            </td>
          ) : (
            <>
              <td>{row.status === "ok" ? <Rate cer={row.cer} /> : <span class="quiet">{row.status}</span>}</td>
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
          )}
        </tr>
      ))}
    </Table>
  );
}

export function Causes({ causes }: { causes: { code: string; count: number; example: string }[] }): VNode {
  return (
    <Table head={["Cause", "Example", "Failed"]} text={2}>
      {causes.map(({ code, count, example }) => (
        <tr key={code}>
          <td class="failure">
            <b>{code}</b>
          </td>
          <td class="name">{example}</td>
          <td>{whole(count)}</td>
        </tr>
      ))}
    </Table>
  );
}

export function causesOf({ failures }: Summary): Parameters<typeof Causes>[0]["causes"] {
  return failures.map((cause) => ({ ...cause, example: `${cause.example.name}: ${cause.example.error?.message}` }));
}
