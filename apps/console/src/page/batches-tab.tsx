import type { VNode } from "preact";
import { useState } from "preact/hooks";
import prettyMs from "pretty-ms";
import type { Action, Operations } from "../server/batches.ts";
import { Causes, Table } from "../view/figures.tsx";
import { counted, whole } from "../view/format.ts";
import { address, ask } from "./api.ts";
import { Notice } from "./notice.tsx";

type Batch = Operations["batches"][number];

function Progress({ batch }: { batch: Batch }): VNode {
  const { state, total, done, failed, pending, skipped, pages, pagesPerSecond, secondsLeft, live } = batch;
  const shown = state === "running" && batch.problem ? "stalled" : state;
  const speed = [
    counted(pages, "page"),
    pagesPerSecond > 0 && `${pagesPerSecond} a second`,
    secondsLeft && `${prettyMs(secondsLeft * 1000, { unitCount: 2 })} left`,
    !live && pending > 0 && "as last recorded",
  ];
  return (
    <>
      <div class="controls">
        <h2>{batch.batch}</h2>
        <span class={`state ${shown}`}>{shown}</span>
        <span class="tally">
          {whole(done)} of {counted(total, "source")} done, {whole(failed)} failed, {whole(pending)} pending
          {skipped > 0 && `; ${counted(skipped, "other file")} skipped`}
        </span>
        <span class="quiet">{speed.filter(Boolean).join(" · ")}</span>
      </div>
      <div class="progress">
        <span style={{ flexGrow: done }} />
        <span style={{ flexGrow: failed }} />
        <span style={{ flexGrow: pending }} />
      </div>
      <Notice text={batch.problem ?? undefined} />
    </>
  );
}

export function BatchCard({ batch, canSteer, isBrief }: { batch: Batch; canSteer: boolean; isBrief?: boolean }): VNode {
  const [{ busy, error }, setSent] = useState<{ busy?: boolean; error?: string }>({});
  const { state, failed, pending, failures, out, isLost } = batch;
  const send = async (action: Action): Promise<void> => {
    setSent({ busy: true });
    setSent(
      await ask(address("batches"), { batch: batch.batch, out, action }).then(
        () => ({}),
        ({ message }) => ({ error: `Could not ${action} ${batch.batch}: ${message}.` }),
      ),
    );
  };
  const button = (action: Action, label: string): VNode => (
    <button
      type="button"
      disabled={busy || !canSteer}
      title={canSteer ? undefined : "Start the console with REDIS_URL set"}
      onClick={() => send(action)}
    >
      {label}
    </button>
  );
  return (
    <section class="card">
      <Progress batch={batch} />
      {failures.length > 0 && !isBrief && (
        <Causes
          causes={failures.map((cause) => ({ ...cause, example: `${cause.example.uri}: ${cause.example.message}` }))}
        />
      )}
      <Notice text={error} />
      <div class="controls">
        <span class="title quiet">{out}</span>
        {failed > 0 && <a href="#show=failed">Every failure</a>}
        {pending > 0 && <a href="#show=pending">Not read yet</a>}
        {state === "cancelled"
          ? button("retry", "Take up again")
          : failed > 0 && button("retry", `Retry ${whole(failed)} failed`)}
        {state === "running" && !isLost && button("pause", "Pause")}
        {(state === "paused" || isLost) && button("resume", "Resume")}
      </div>
    </section>
  );
}

function Workers({ workers, canSteer }: Pick<Operations, "workers" | "canSteer">): VNode {
  if (!workers && canSteer) return <p class="quiet">They cannot be listed while Redis is out of reach.</p>;
  if (!workers)
    return (
      <p class="quiet">
        To see workers and to retry or pause a batch, start the console with <code>REDIS_URL</code> set.
      </p>
    );
  if (workers.length === 0)
    return (
      <p class="quiet">
        None is running. Start one with <code>galley worker</code>.
      </p>
    );
  return (
    <Table head={["Host", "Process", "Version", "Engines at work", "Pages read"]}>
      {workers.map(({ host, pid, version, engines, busy, pages }) => (
        <tr key={`${host} ${pid}`}>
          <td>{host}</td>
          <td>{pid}</td>
          <td>{version}</td>
          <td>
            {busy} <span class="quiet">of {engines}</span>
          </td>
          <td>{whole(pages)}</td>
        </tr>
      ))}
    </Table>
  );
}

export function BatchesTab({ operations: { batches, workers, canSteer } }: { operations: Operations }): VNode {
  return (
    <>
      {batches.map((batch) => (
        <BatchCard key={`${batch.out} ${batch.batch}`} batch={batch} canSteer={canSteer} />
      ))}
      {batches.length === 0 && <p class="card empty">No batch has been submitted with these results as its output.</p>}
      <section class="card workers">
        <h2>
          Workers <span class="quiet">{workers?.length || ""}</span>
        </h2>
        <Workers workers={workers} canSteer={canSteer} />
      </section>
    </>
  );
}
