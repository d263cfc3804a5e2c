/** Who may use the console. */
import { BlockList, isIPv6 } from "node:net";
import { UsageError } from "@galley/storage";
import type { MiddlewareHandler } from "hono";
import { basicAuth } from "hono/basic-auth";
import { secureHeaders } from "hono/secure-headers";
import { timingSafeEqual } from "hono/utils/buffer";

export const TOKEN_VARIABLE = "GALLEY_CONSOLE_TOKEN";
const LEAST_TOKEN_LENGTH = 16;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet("127.0.0.0", 8);
LOOPBACK.addAddress("::1", "ipv6");

export function isLoopback(host: string): boolean {
  const address = host.replace(/^\[(.*)\]$/, "$1");
  return address === "localhost" || LOOPBACK.check(address, isIPv6(address) ? "ipv6" : "ipv4");
}

/** @throws UsageError */
export function checkExposure(host: string, token: string | undefined): void {
  const advice = `set ${TOKEN_VARIABLE} to at least ${LEAST_TOKEN_LENGTH} characters, such as those of: openssl rand -hex 16`;
  if (!token && !isLoopback(host))
    throw new UsageError(`other machines can reach ${host}, so it needs a token: ${advice}`);
  if (token && token.length < LEAST_TOKEN_LENGTH) throw new UsageError(`the token is too short: ${advice}`);
}

/** Another site could point a name of its own at 127.0.0.1, and its pages would then count as ours. */
const loopbackNamesOnly: MiddlewareHandler = async (c, next) => {
  if (isLoopback(new URL(c.req.url).hostname)) return next();
  return c.text(`Without ${TOKEN_VARIABLE}, the console answers only to localhost and loopback addresses.`, 403);
};

/** Other sites may link to the page, and do nothing else. */
const ownPagesOnly: MiddlewareHandler = async (c, next) => {
  const [site, origin] = [c.req.header("sec-fetch-site"), c.req.header("origin")];
  const isOwn = site ? ["same-origin", "none"].includes(site) : !origin || origin.endsWith(`//${c.req.header("host")}`);
  if (c.req.method === "GET" && (isOwn || c.req.path === "/")) return next();
  // Browsers let no other site send this type without asking first.
  if (isOwn && c.req.header("content-type")?.startsWith("application/json")) return next();
  return c.text("Only the console's own page may ask this, and changes must be sent as JSON.", 403);
};

export function guards(token: string | undefined): MiddlewareHandler[] {
  const self = ["'self'"];
  const headers = secureHeaders({
    strictTransportSecurity: false,
    xFrameOptions: "DENY",
    contentSecurityPolicy: {
      defaultSrc: self,
      // The viewer sets styles on its elements.
      styleSrc: [...self, "'unsafe-inline'"],
      baseUri: ["'none'"],
      formAction: ["'none'"],
      frameAncestors: ["'none'"],
    },
  });
  const identity = token
    ? basicAuth({
        realm: "Galley",
        verifyUser: (_, password) => timingSafeEqual(token, password),
        invalidUserMessage: "Give any user name, and the console's token as the password.",
      })
    : loopbackNamesOnly;
  return [headers, identity, ownPagesOnly];
}
