import { onTestFinished } from "vitest";
import { type Env, start, until } from "../support/galley.ts";

export interface RunningConsole {
  url: string;
  /** Gives the JSON of a route below api/. With a body it is a change. */
  // biome-ignore lint/suspicious/noExplicitAny: tests look at any part of the answer
  json(path: string, body?: object): Promise<any>;
  send(path: string, body?: object): Promise<Response>;
  /** Corrects a line of a source's first page, by its place. */
  correct(name: string, index: number, text: string | null): Promise<void>;
}

/** A console that has indexed its results, and stops when the test ends. */
export async function openConsole(args: string[], env: Env = {}): Promise<RunningConsole> {
  const { child, output, finished } = start(["console", ...args, "--port", "0"], env);
  onTestFinished(async () => {
    child.kill();
    await finished;
  });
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
  const correct: RunningConsole["correct"] = async (name, index, text) => {
    const path = `page?${new URLSearchParams({ name, page: "1" })}`;
    await json(path, { seen: (await json(path)).page.lines[index], text });
  };
  await until("the index", async () => !(await json("overview")).indexing);
  return { url, json, send, correct };
}
