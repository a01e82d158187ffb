/** Made by tooling/openzeppelin.ts. */
declare module "virtual:openzeppelin" {
  /** The address of a JSON object that has each file's text under its import path. */
  const url: string;
  export default url;
}
