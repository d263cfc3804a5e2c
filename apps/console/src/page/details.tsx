import type { VNode } from "preact";
import type { Field, ShownPage } from "../server/sheet.ts";
import { whole } from "../view/format.ts";
import { KEY_HELP } from "./keys.ts";
import { DIRECTIONS } from "./marks.tsx";

type Term = [name: string, value: string, swatch?: string];

type ShownLine = NonNullable<Field["line"]>;

function Terms({ title, terms }: { title: string; terms: Term[] }): VNode {
  return (
    <dl aria-label={title}>
      <dt class="heading">{title}</dt>
      {terms.map(([name, value, swatch]) => (
        <div key={name}>
          <dt class={swatch && `direction ${swatch}`}>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function LineTerms({ line: { direction, energy } }: { line: ShownLine }): VNode {
  const offsets = [...direction.top, ...direction.bottom];
  const { total, heightRatio, centroidAngle, distance, bands } = energy;
  const energies = { total, "height ratio": heightRatio, "centroid angle": centroidAngle, distance, bands };
  return (
    <>
      <Terms
        title="Direction"
        terms={[
          ["slope", direction.slope.toFixed(4)],
          ...DIRECTIONS.map((name, i): Term => [name, offsets[i].toFixed(1), name]),
        ]}
      />
      <Terms title="Energy" terms={Object.entries(energies).map(([name, value]): Term => [name, value.toFixed(1)])} />
    </>
  );
}

function PageTerms({ page: { width, height, dpi, rotation, language, diagnostics } }: { page: ShownPage }): VNode {
  const { regions, linkedEdges, edges, energy } = diagnostics;
  const scan: Term[] = [
    ["pixels", `${width} × ${height}`],
    ["dpi", String(dpi ?? "–")],
    ["turned", `${rotation}°`],
    ["language", language ?? "–"],
  ];
  const graph: Term[] = [
    ["regions", whole(regions)],
    ["edges on", `${whole(linkedEdges)} of ${whole(edges)}`],
    ["energy", energy.prune.toFixed(0)],
  ];
  return (
    <>
      <Terms title="Scan" terms={scan} />
      <Terms title="Graph" terms={graph} />
    </>
  );
}

/** The search's figures for the chosen line, or else for the page. */
export function Details({ page, line }: { page: ShownPage; line?: ShownLine }): VNode {
  return (
    <details class="details">
      <summary>Keys and details</summary>
      {line ? <LineTerms line={line} /> : <PageTerms page={page} />}
      <p class="keys">
        {KEY_HELP.map(([keys, meaning]) => (
          <span key={keys}>
            <kbd>{keys}</kbd> {meaning}
          </span>
        ))}
      </p>
    </details>
  );
}
