import { randomBytes } from "node:crypto";
import { onTestFinished } from "vitest";
import { folderWith } from "../support/fixtures.ts";
import { type Env, start, until } from "../support/galley.ts";

export interface RunningConsole {
  url: string;
  /** Gives the JSON of a route below api/. With a body it is a change. */
  // biome-ignore lint/suspicious/noExplicitAny: tests look at any part of the answer
  json(path: string, body?: object): Promise<any>;
  send(path: string, body?: object): Promise<Response>;
  /** The lines and cells of a source's first page. */
  fields(name: string): Promise<{ box: number[]; text: string }[]>;
  /** Sends an edit of a source's first page. */
  edit(name: string, edit: object): Promise<Response>;
  /** Corrects a line of a source's first page, by its place. Null takes the correction back. */
  correct(name: string, index: number, text: string | null): Promise<void>;
  stop(): Promise<void>;
  /** Starts it again at the same address. */
  restart(): Promise<RunningConsole>;
}

/** A console that has indexed its results, and stops when the test ends. */
export async function openConsole(args: string[], env: Env = {}, port = "0"): Promise<RunningConsole> {
  const cache = { XDG_CACHE_HOME: await folderWith() };
  const { child, output, finished } = start(["console", ...args, "--port", port], { ...cache, ...env });
  const stop = async (): Promise<void> => {
    child.kill();
    await finished;
  };
  onTestFinished(stop);
  const url = await until("the console", () => {
    if (child.exitCode !== null) throw new Error(`the console ended: ${output.stderr}`);
    return /http\S+/.exec(output.stdout)?.[0];
  });
  const headers = {
    "content-type": "application/json",
    authorization: `Basic ${btoa(`:${env.GALLEY_CONSOLE_TOKEN}`)}`,
  };
  const send: RunningConsole["send"] = (path, body) =>
    fetch(`${url}api/${path}`, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  const json: RunningConsole["json"] = async (path, body) => {
    const response = await send(path, body);
    if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
    return response.json();
  };
  const pathOf = (name: string): string => `page?${new URLSearchParams({ name, page: "1" })}`;
  const fields: RunningConsole["fields"] = async (name) =>
    (await json(pathOf(name))).page.blocks.flatMap((block: { fields: object[] }) => block.fields);
  const edit: RunningConsole["edit"] = async (name, edit) => {
    const { sha256 } = (await json(pathOf(name))).source;
    return send(pathOf(name), { id: randomBytes(12).toString("hex"), sha256, edit });
  };
  const correct: RunningConsole["correct"] = async (name, index, text) => {
    const seen = (await fields(name))[index];
    const response = await edit(name, text === null ? { kind: "take-back", seen } : { kind: "type", seen, text });
    if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
  };
  await until("the index", async () => !(await json("overview")).indexing);
  return { url, json, send, fields, edit, correct, stop, restart: () => openConsole(args, env, new URL(url).port) };
}
