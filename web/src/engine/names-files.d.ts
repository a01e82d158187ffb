/** Made by tooling/names.ts: the address of each piece of the table of common names. */
declare module "virtual:names" {
  const urls: Record<string, string>;
  export default urls;
}
