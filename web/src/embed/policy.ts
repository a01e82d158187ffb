/**
 * An embed's content security policy: it reaches its own site, and no other.
 *
 * A header cannot say that, because in a sandboxed frame WebKit matches `'self'` with nothing,
 * and a static host does not know its own name. So the player sets it before it reads its link.
 */
export function confineToSite(): void {
  const site = new URL(location.href).origin;
  const meta = document.createElement("meta");
  meta.httpEquiv = "Content-Security-Policy";
  meta.content = [
    "default-src 'none'",
    `script-src 'self' ${site} 'wasm-unsafe-eval'`,
    `worker-src 'self' ${site} data:`,
    `connect-src 'self' ${site}`,
    `style-src 'self' ${site} 'unsafe-inline'`,
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  document.head.append(meta);
}
