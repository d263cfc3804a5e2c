import { useLayoutEffect, useState } from "preact/hooks";

/** State that lives outside the components that show it, and so outlasts them. */
export class Observable {
  private readonly listeners = new Set<() => void>();

  /** Gives the way to stop. */
  observe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => void this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
  }
}

export function useObserved(state: Observable): void {
  const [, redraw] = useState({});
  useLayoutEffect(() => state.observe(() => redraw({})), [state]);
}
