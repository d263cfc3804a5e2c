/** What is on show lies in the address, so that it can be bookmarked and the back button works. */
import { useLayoutEffect, useState } from "preact/hooks";
import { type Parameters, queryOf } from "./api.ts";

export type Route = Partial<
  Record<"tab" | "folder" | "search" | "near" | "order" | "show" | "band" | "offset" | "name" | "page", string>
>;

const current = (): Route => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function useRoute(): Route {
  const [route, setRoute] = useState(current);
  useLayoutEffect(() => addEventListener("hashchange", () => setRoute(current())), []);
  return route;
}

export function linkTo(route: Route, changes: Parameters): string {
  return `#${queryOf({ ...route, ...changes })}`;
}

/** The list that a page was opened from. */
export function listOf({ folder, search, near, order, show, band, offset }: Route): Route {
  return { tab: "pages", folder, search, near, order, show, band, offset };
}

/** How far each list was scrolled when it was left. */
const places = new Map<string, number>();

/** The browser would put a list back in its place before its rows have come. */
export function useKeptPlace(route: Route, isShown: boolean): void {
  const key = queryOf(listOf(route));
  useLayoutEffect(() => {
    if (!isShown) return;
    history.scrollRestoration = "manual";
    if (places.has(key)) scrollTo(0, places.get(key) as number);
    const note = (): unknown => queryOf(listOf(current())) === key && !current().name && places.set(key, scrollY);
    for (const event of ["scroll", "click"]) addEventListener(event, note, true);
    return () => {
      for (const event of ["scroll", "click"]) removeEventListener(event, note, true);
    };
  }, [key, isShown]);
}
