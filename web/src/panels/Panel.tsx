import type { ComponentChildren } from "preact";
import "./panel.css";

export interface Framed {
  /** Takes the heading's place, where several panels share one frame. */
  tabs?: ComponentChildren;
}

interface Props extends Framed {
  name: string;
  /** A remark after the heading: "3 words". */
  detail?: ComponentChildren;
  tools?: ComponentChildren;
  children: ComponentChildren;
}

/** A named region. Its parent decides its size. */
export function Panel({ name, tabs, detail, tools, children }: Props) {
  return (
    <section class={`panel panel-${name.toLowerCase().replace(" ", "-")}`} aria-label={name}>
      <div class="panel-head">
        {tabs ?? <h2>{name}</h2>}
        <span class="panel-detail">{detail}</span>
        {tools}
      </div>
      {children}
    </section>
  );
}
