import { useMemo } from "preact/hooks";
import { Copy } from "./Copy";
import type { Shared } from "./capture";
import { SITE } from "./permalink";
import { drawStep, sentenceOf } from "./picture";

function pictureMarkdown(file: string, description: string, url: string): string {
  const words = description.replace(/\s+/g, " ").replace(/[&*<>[\\\]_`{}]/g, "\\$&");
  return `[![${words}](${file})](${url.replaceAll("(", "%28").replaceAll(")", "%29")})`;
}

export function PictureTab({ shared: { view, title }, url }: { shared: Shared; url: string }) {
  const picture = useMemo(() => drawStep(view, title, SITE).toDataURL(), [view]);
  const file = `evm-step-${view.position}.png`;
  const description = `${title}, step ${view.position}. ${sentenceOf(view)}`;
  return (
    <>
      <div class="share-columns">
        <div class="share-options">
          <p>
            For sites that take no iframes, such as Medium and Substack. Put the picture in your
            post, and give it the link above.
          </p>
          <a class="button" href={picture} download={file}>
            Save picture
          </a>
        </div>
        <img class="share-picture" src={picture} alt={description} />
      </div>
      <Copy name="Markdown" text={pictureMarkdown(file, description, url)} />
    </>
  );
}
