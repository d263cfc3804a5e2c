import { readFile } from "node:fs/promises";
import type { Box } from "@galley/core/result";
import { type Filter, folderOf, KINDS, ORDERS, type PageName, type Scope } from "@galley/review";
import { requestSchema } from "@galley/review/corrections";
import { isSourceFault, messageOf, ServiceError, UsageError } from "@galley/storage";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { ACTIONS, type Batches } from "./batches.ts";
import type { Collection } from "./collection.ts";
import { guards } from "./guard.ts";
import type { PageService } from "./page-service.ts";

const LARGEST_REQUEST = 100_000;
const LONGEST_SEARCH = 500;
/** Built into the same flat folder as this file. */
const ASSETS = [
  ["/", "console.html", "text/html; charset=utf-8"],
  ["/console.js", "console.js", "text/javascript; charset=utf-8"],
  ["/console.css", "console.css", "text/css; charset=utf-8"],
  ["/console.svg", "console.svg", "image/svg+xml"],
];

const keyOf = <T extends object>(table: T): z.ZodType<keyof T & string> =>
  z.enum(Object.keys(table) as (keyof T & string)[]);
const count = z.coerce.number().int().nonnegative();
const named = z.object({ name: z.string(), page: count });
const scope = z.object({
  folder: z
    .string()
    .transform((folder) => folder.replace(/([^/])$/, "$1/"))
    .optional(),
  search: z.string().max(LONGEST_SEARCH, `a search can hold ${LONGEST_SEARCH} characters`).optional(),
  near: z.stringbool().catch(false),
});
/** People edit and bookmark addresses, so a choice that is not understood counts as none. */
const choices = z.object({
  order: keyOf(ORDERS).optional().catch(undefined),
  show: keyOf(KINDS).catch("all"),
  band: count.optional().catch(undefined),
  offset: count.catch(0),
});
const tile = z.object({ shrink: count.min(1).max(2 ** 16), x: count, y: count });
const box = z.array(z.coerce.number().min(-1e6).max(1e6)).length(4);
const order = z.object({ batch: z.string(), out: z.string(), action: z.enum(ACTIONS) });

const pageOf = (c: Context): PageName => named.parse(c.req.query());
const scopeOf = (c: Context): Scope => ({ ...scope.parse(c.req.query()), orName: true });

function filterOf(c: Context): Filter & { offset: number } {
  const [within, chosen] = [scopeOf(c), choices.parse(c.req.query())];
  return { ...within, ...chosen, order: chosen.order ?? (within.search?.trim() ? "name" : "worst") };
}

/** The page tries again after 404 and 503, and takes 409 for a clash with someone else's change. */
function statusOf(error: Error): ContentfulStatusCode {
  if (isSourceFault(error)) return ({ missing: 404, conflict: 409, "bad-edit": 400 } as const)[error.code] ?? 424;
  if (error instanceof UsageError || error instanceof SyntaxError || error instanceof z.ZodError) return 400;
  return error instanceof ServiceError ? 503 : 500;
}

/** Only the limits that a person can run into have words of their own. */
function complaint({ issues: [{ code, message, path }] }: z.ZodError): string {
  if (code === "too_big" && ["text", "search"].includes(String(path.at(-1)))) return message;
  return `the address or request has no sound "${path.join(".")}": go back to the list, or load the console again`;
}

/** The page names the scan's checksum in each picture's address, so a picture never goes stale. */
function picture(c: Context, body: Uint8Array, type: string): Response {
  return c.body(new Uint8Array(body), 200, { "content-type": type, "cache-control": "private, max-age=86400" });
}

export function routes(collection: Collection, pages: PageService, batches: Batches, token: string | undefined): Hono {
  const tooLong = (c: Context): Response => c.text("that is too much text for one line", 400);
  const app = new Hono().use(...guards(token), bodyLimit({ maxSize: LARGEST_REQUEST, onError: tooLong }));
  app.use(async (c, next) => {
    c.header("cache-control", "no-store");
    await next();
  });
  for (const [path, file, type] of ASSETS) {
    app.get(path, async (c) =>
      c.body(await readFile(new URL(file, import.meta.url), "utf8"), 200, { "content-type": type }),
    );
  }
  app.get("/api/overview", async (c) => c.json(await collection.overview(scopeOf(c))));
  app.get("/api/pages", (c) => {
    const filter = filterOf(c);
    return c.json(collection.list(filter, filter.offset));
  });
  app.get("/api/position", (c) => c.json(collection.positions(filterOf(c), pageOf(c))));
  app.get("/api/volume", (c) => {
    const { name, page } = pageOf(c);
    return c.json(collection.catalogue.pages.pageOfVolume(folderOf(name), Math.max(1, page)) ?? null);
  });
  // A page may be asked for, or saved, before the index has met it.
  app.use("/api/page", async (c, next) => {
    if (!collection.catalogue.has(pageOf(c).name)) await collection.follow();
    await next();
  });
  app.get("/api/page", async (c) => c.json(await pages.sheet(pageOf(c))));
  app.post("/api/page", async (c) => c.json(await pages.edit(pageOf(c), requestSchema.parse(await c.req.json()))));
  app.get("/api/hits", async (c) => c.json(await pages.hits(pageOf(c), scopeOf(c))));
  app.get("/api/tile", async (c) => picture(c, await pages.tile(pageOf(c), tile.parse(c.req.query())), "image/jpeg"));
  app.get("/api/line", async (c) =>
    picture(c, await pages.line(pageOf(c), box.parse(c.req.query("box")?.split(",")) as Box), "image/png"),
  );
  app.get("/api/batches", async (c) => {
    await collection.follow();
    return c.json(await batches.operations());
  });
  app.post("/api/batches", async (c) => {
    const { action, ...batch } = order.parse(await c.req.json());
    await batches.act(batch, action);
    await collection.follow(true);
    return c.json(await batches.operations());
  });
  return app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    if (statusOf(error) === 500) console.error(error);
    return c.text(error instanceof z.ZodError ? complaint(error) : messageOf(error), statusOf(error));
  });
}
