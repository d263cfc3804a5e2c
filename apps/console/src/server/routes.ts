import { readFile } from "node:fs/promises";
import { KINDS, ORDERS } from "@galley/review";
import { isSourceFault, messageOf, ServiceError, UsageError } from "@galley/storage";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { z } from "zod";
import { ACTIONS, type Batches } from "./batches.ts";
import type { Collection } from "./collection.ts";
import type { Desk } from "./desk.ts";
import { guards } from "./guard.ts";

const LONGEST_LINE = 5000;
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
const query = z.object({
  order: keyOf(ORDERS).default("worst"),
  show: keyOf(KINDS).default("all"),
  search: z.string().default(""),
  band: count.optional(),
  offset: count.default(0),
});
const tile = z.object({ shrink: count.min(1).max(2 ** 16), x: count, y: count });
const edit = z.object({
  seen: z.object({ box: z.tuple([z.number(), z.number(), z.number(), z.number()]), text: z.string() }),
  text: z.string().max(LONGEST_LINE).nullable(),
});
const order = z.object({ batch: z.string(), out: z.string(), action: z.enum(ACTIONS) });

function statusOf(error: Error): ContentfulStatusCode {
  if (isSourceFault(error)) return error.code === "missing" ? 404 : 409;
  if (error instanceof UsageError || error instanceof SyntaxError) return 400;
  return error instanceof ServiceError ? 503 : 500;
}

/** The page names the scan's checksum in each picture's address, so a picture never goes stale. */
function picture(c: Context, body: Uint8Array, type: string): Response {
  return c.body(new Uint8Array(body), 200, { "content-type": type, "cache-control": "private, max-age=86400" });
}

export function routes(collection: Collection, desk: Desk, batches: Batches, token: string | undefined): Hono {
  const app = new Hono().use(...guards(token), bodyLimit({ maxSize: 16 * LONGEST_LINE }));
  app.use(async (c, next) => {
    c.header("cache-control", "no-store");
    await next();
  });
  for (const [path, file, type] of ASSETS) {
    app.get(path, async (c) =>
      c.body(await readFile(new URL(file, import.meta.url), "utf8"), 200, { "content-type": type }),
    );
  }
  const pageOf = (c: Context): z.infer<typeof named> => named.parse(c.req.query());
  app.get("/api/overview", (c) => c.json(collection.overview()));
  app.get("/api/pages", (c) => {
    const asked = query.parse(c.req.query());
    return c.json(collection.list(asked, asked.offset));
  });
  app.get("/api/position", (c) => c.json(collection.position(query.parse(c.req.query()), pageOf(c))));
  app.get("/api/page", async (c) => c.json(await desk.sheet(pageOf(c))));
  app.post("/api/page", async (c) => c.json(await desk.edit(pageOf(c), edit.parse(await c.req.json()))));
  app.get("/api/tile", async (c) => picture(c, await desk.tile(pageOf(c), tile.parse(c.req.query())), "image/jpeg"));
  app.get("/api/line", async (c) =>
    picture(c, await desk.line(pageOf(c), count.parse(c.req.query("line"))), "image/png"),
  );
  app.get("/api/batches", async (c) => c.json(await batches.operations()));
  app.post("/api/batches", async (c) => {
    const { action, ...batch } = order.parse(await c.req.json());
    await batches.act(batch, action);
    return c.json(await batches.operations());
  });
  return app.onError((error, c) => {
    if (error instanceof HTTPException) return error.getResponse();
    if (error instanceof z.ZodError) return c.text(z.prettifyError(error), 400);
    if (statusOf(error) === 500) console.error(error);
    return c.text(messageOf(error), statusOf(error));
  });
}
