/** Text for other people's pages. */

import type { Scenario } from "../../engine/scenario";
import type { Options, PanelName } from "./embed-options";

export type EmbedChoices = Pick<Options, "panels" | "theme" | "autoplay" | "edit">;

/** Safe inside double quotes in HTML, Markdown and MDX, and inside Liquid and Go templates. */
function escaped(text: string): string {
  return text
    .replace(/\s+/g, " ")
    .replace(/[&<>"'`{}\\]/g, (mark) => (mark === "&" ? "&amp;" : `&#${mark.charCodeAt(0)};`));
}

/** The recording goes last, so that the parameters a writer may want to change are easy to find. */
export function embedFragment(link: string, choices: EmbedChoices, recording: string): string {
  const { panels, theme, autoplay, edit } = choices;
  return [
    link,
    `panels=${panels.join(",")}`,
    theme !== "auto" && `theme=${theme}`,
    autoplay && "autoplay=1",
    edit !== "button" && `edit=${edit === "open" ? 1 : 0}`,
    recording && `rec=${recording}`,
  ]
    .filter(Boolean)
    .join("&");
}

/** Those to which embed.css gives four lines, and not two. */
const TALL_PANELS: PanelName[] = ["callstack", "variables", "calls", "logs", "result"];

/** Tall enough for a phone, where the panels after the second stand one under another. */
export function embedHeight({ panels, edit }: EmbedChoices, scenario: Scenario): number {
  const lesson =
    (scenario.notes ? 170 : 0) + (scenario.exercise ? 270 : 0) + (scenario.baseline ? 240 : 0);
  const heights = panels.slice(2).map((name) => (TALL_PANELS.includes(name) ? 135 : 80));
  const below = heights.reduce((sum, height) => sum + height, 0);
  return lesson + 380 + below + (edit === "open" ? 96 : 0);
}

/** One line without `style`, which MDX would want as an object. */
export function iframeSnippet(url: string, title: string, height: number): string {
  const size = `width="100%" height="${height}" frameborder="0"`;
  return `<iframe src="${escaped(url)}" title="${escaped(title)}" ${size} loading="lazy" allow="clipboard-write"></iframe>`;
}

export function elementSnippet(site: string, fragment: string, title: string): string {
  return [
    `<script src="${escaped(site)}evm-playground.js" async></script>`,
    `<evm-playground title="${escaped(title)}" link="#${escaped(fragment)}"></evm-playground>`,
  ].join("\n");
}

/** A picture that leads to the playground. */
export function pictureMarkdown(file: string, description: string, url: string): string {
  const words = description.replace(/\s+/g, " ").replace(/[&*<>[\\\]_`{}]/g, "\\$&");
  return `[![${words}](${file})](${url.replaceAll("(", "%28").replaceAll(")", "%29")})`;
}
