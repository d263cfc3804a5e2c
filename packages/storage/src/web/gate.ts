import pLimit, { type LimitFunction } from "p-limit";

/** Requests to one host at a time. */
export function webConnections(): number {
  return Math.max(1, Math.floor(Number(process.env.GALLEY_WEB_CONNECTIONS)) || 3);
}

/** Keeps the load on each web host low. A fleet shares one, and any other command has its own. */
export interface HostGate {
  /** Runs `work` once the host has a connection to spare. */
  hold<T>(host: string, work: () => Promise<T>): Promise<T>;
  /** Notes that the host has asked to be left alone for so long. */
  rest(host: string, ms: number): Promise<void>;
  /** How much of that time is left. */
  restLeft(host: string): Promise<number>;
}

export function localGate(): HostGate {
  const limits = new Map<string, LimitFunction>();
  const until = new Map<string, number>();
  return {
    hold(host, work) {
      const limit = limits.get(host) ?? pLimit(webConnections());
      limits.set(host, limit);
      return limit(work);
    },
    rest: async (host, ms) => void until.set(host, Math.max(until.get(host) ?? 0, Date.now() + ms)),
    restLeft: async (host) => (until.get(host) ?? 0) - Date.now(),
  };
}
