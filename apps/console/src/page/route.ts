/** What is on show lies in the address, so that it can be bookmarked and the back button works. */
import { useEffect, useState } from "preact/hooks";
import { type Parameters, queryOf } from "./api.ts";

export type Route = Partial<Record<"tab" | "order" | "show" | "search" | "band" | "offset" | "name" | "page", string>>;

const current = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useEffect(() => addEventListener("hashchange", () => setRoute(current())), []);
  return route;
}

export function linkTo(route: Route, changes: Parameters): string {
  return `#${queryOf({ ...route, ...changes })}`;
}
