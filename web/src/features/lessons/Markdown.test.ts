import fc from "fast-check";
import { toChildArray, type VNode } from "preact";
import { expect, test } from "vitest";
import { elementsOf } from "./Markdown";

type Node = VNode<{ children?: Node[]; href?: string }> | string | number;

/** Tags in brackets, so that text which looks like HTML cannot be mistaken for one. */
function outline(nodes: unknown): string {
  return (toChildArray(nodes as Node) as Node[])
    .map((node) => {
      if (typeof node !== "object") return String(node);
      const { href, children } = node.props;
      return `⟦${node.type}${href ? ` ${href}` : ""}⟧${outline(children)}`;
    })
    .join("");
}

test.each([
  ["**a** < `b & c`", "⟦p⟧⟦b⟧a < ⟦code⟧b & c"],
  ["- one\n- *two*", "⟦ul⟧⟦li⟧one⟦li⟧⟦i⟧two"],
  ["<img src=x onerror=alert(1)>", "<img src=x onerror=alert(1)>"],
  ["[x](javascript:alert(1))", "⟦p⟧[x](javascript:alert(1))"],
  ["![cat](https://example.com/c.png)", "⟦p⟧⟦a https://example.com/c.png⟧cat"],
])("%s", (text, drawn) => {
  expect(outline(elementsOf(text))).toBe(drawn);
});

test("no text gives an element that loads or runs anything", () => {
  const pieces = [
    "![",
    "[",
    "](",
    ")",
    "<",
    ">",
    "script",
    "https://a.b",
    "data:",
    "*",
    "`",
    "\n",
    "- ",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 16, size: "max" });
  const harmless = /⟦(p|b|i|br|ul|ol|li|pre|code|blockquote|a https:\/\/[^⟧]*)⟧/g;
  fc.assert(
    fc.property(
      texts,
      (parts) =>
        !outline(elementsOf(parts.join("")))
          .replace(harmless, "")
          .includes("⟦"),
    ),
    { seed: 1, numRuns: 2000 },
  );
});
