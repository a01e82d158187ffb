/** Made by tooling/chains.ts. */
declare module "virtual:chains" {
  const chains: { id: number; name: string; url: string; explorer?: string }[];
  export default chains;
}
