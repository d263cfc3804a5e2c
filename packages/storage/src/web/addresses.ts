/** A public server must not be able to send Galley into the network that it runs in. */
import type { LookupAddress } from "node:dns";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { SourceFailure } from "../errors.ts";

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");

export function isPublicAddress(address: string): boolean {
  if (!isIP(address)) return false;
  const parsed = ipaddr.process(address);
  if (parsed instanceof ipaddr.IPv4) return parsed.range() === "unicast";
  // A network with IPv6 alone reaches IPv4 through this prefix (RFC 6052).
  if (parsed.range() === "rfc6052") return isPublicAddress(parsed.toByteArray().slice(12).join("."));
  return parsed.range() === "unicast" && parsed.match(GLOBAL_UNICAST);
}

export function forbidden(what: string): SourceFailure {
  return new SourceFailure("forbidden", what);
}

function privateHost(host: string): SourceFailure {
  return forbidden(`a public server named ${host}, which is a private address`);
}

/** Node looks up only names, so an address that is spelt out is checked here. */
export function checkPublicLiteral({ hostname }: URL): void {
  const host = hostname.replace(/^\[|]$/g, "");
  if (isIP(host) && !isPublicAddress(host)) throw privateHost(host);
}

/** Checks the very addresses that the connection will use, so a name cannot answer differently the second time. */
export function onlyPublic(host: string, found: LookupAddress[]): LookupAddress[] {
  if (found.every(({ address }) => isPublicAddress(address))) return found;
  throw privateHost(host);
}
