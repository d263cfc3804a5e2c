import { render, type VNode } from "preact";
import type { Operations } from "../server/batches.ts";
import type { Overview } from "../server/collection.ts";
import { whole } from "../view/format.ts";
import { address, useAnswer } from "./api.ts";
import { BatchCard, BatchesTab } from "./batches-tab.tsx";
import { DraftNotices } from "./draft-notices.tsx";
import { Notice } from "./notice.tsx";
import { outbox } from "./outbox.ts";
import { PagesTab } from "./pages-tab.tsx";
import { Proof } from "./proof.tsx";
import { type Route, useRoute } from "./route.ts";

/** More would push the pages off the first screen. */
const FIRST_BATCHES = 3;
const POLL = { everyMs: 1500 };

function Home({ route }: { route: Route }): VNode {
  const { folder, search, near } = route;
  const { value: overview, error } = useAnswer<Overview>(address("overview", { folder, search, near }), POLL);
  const { value: operations, error: batchError } = useAnswer<Operations>(address("batches"), POLL);
  const onBatches = route.tab === "batches";
  const { indexing } = overview ?? {};
  const unfinished =
    operations?.batches.filter(({ state, pending }) => (state === "cancelled" ? pending > 0 : state !== "complete")) ??
    [];
  return (
    <>
      <header class="top">
        <h1>Galley</h1>
        <nav>
          <a href="#tab=pages" aria-current={!onBatches}>
            Pages
          </a>
          <a href="#tab=batches" aria-current={onBatches}>
            Batches
          </a>
        </nav>
        <span class="title location quiet">{overview?.results}</span>
        {indexing && (
          <output class="quiet">
            {indexing.toRead
              ? `Indexing ${whole(indexing.read)} of ${whole(indexing.toRead)} results`
              : "Listing the results"}
            …
          </output>
        )}
      </header>
      <main class="column">
        <Notice text={error ?? overview?.problem ?? batchError ?? operations?.problem} />
        {!onBatches &&
          unfinished
            .slice(0, FIRST_BATCHES)
            .map((batch) => (
              <BatchCard
                key={`${batch.out} ${batch.batch}`}
                batch={batch}
                canSteer={Boolean(operations?.canSteer)}
                isBrief
              />
            ))}
        {!onBatches && unfinished.length > FIRST_BATCHES && (
          <a href="#tab=batches">All {whole(unfinished.length)} unfinished batches</a>
        )}
        {onBatches
          ? operations && <BatchesTab operations={operations} />
          : overview && <PagesTab overview={overview} route={route} problem={error} />}
      </main>
      <DraftNotices route={route} />
    </>
  );
}

function App(): VNode {
  const route = useRoute();
  const { name, page } = route;
  return name && page ? (
    <Proof key={`${page} ${name}`} named={{ name, page: Number(page) }} route={route} />
  ) : (
    <Home route={route} />
  );
}

outbox.start();
render(<App />, document.body);
