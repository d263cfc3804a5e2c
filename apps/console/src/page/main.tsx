import { render, type VNode } from "preact";
import type { Operations } from "../server/batches.ts";
import type { Overview } from "../server/collection.ts";
import { whole } from "../view/format.ts";
import { address, useAnswer } from "./api.ts";
import { BatchesTab, Progress } from "./batches-tab.tsx";
import { Notice } from "./notice.tsx";
import { PagesTab } from "./pages-tab.tsx";
import { Proof } from "./proof.tsx";
import { type Route, useRoute } from "./route.ts";

const POLL = { everyMs: 1500 };

function Home({ route }: { route: Route }): VNode {
  const { value: overview, error } = useAnswer<Overview>(address("overview"), POLL);
  const { value: operations, error: batchError } = useAnswer<Operations>(address("batches"), POLL);
  const onBatches = route.tab === "batches";
  const { indexing } = overview ?? {};
  const active = operations?.batches.filter(({ state }) => state !== "complete" && state !== "cancelled") ?? [];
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
          active.map((batch) => (
            <section class="card" key={batch.run}>
              <Progress batch={batch} />
            </section>
          ))}
        {onBatches
          ? operations && <BatchesTab operations={operations} />
          : overview && <PagesTab overview={overview} route={route} />}
      </main>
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

render(<App />, document.body);
