import { agreedHosts, wantedDownload } from "./progress";

/** From the site itself, or from a host that the user has agreed to. Otherwise it asks. */
export async function download(url: string, what: string): Promise<Response> {
  const { host, origin } = new URL(url, location.href);
  if (origin !== location.origin && !agreedHosts.has(host)) {
    wantedDownload.value = { host, what };
    throw new Error(`This needs ${what}, which is on ${host}. Nothing is fetched until you agree.`);
  }
  const options = { credentials: "omit", signal: AbortSignal.timeout(120_000) } as const;
  const response = await fetch(url, options).catch(() => null);
  if (response?.ok) return response;
  if (origin !== location.origin) wantedDownload.value = { host, what }; // to try again
  if (!response) throw new Error(`${host} could not be reached for ${what}. Check the connection.`);
  const answer = response.status === 404 ? "does not have" : `answered ${response.status} for`;
  throw new Error(`${host} ${answer} ${what}.`);
}
