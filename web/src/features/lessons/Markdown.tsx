/** An author's Markdown, as elements. HTML stays text, and nothing is loaded from anywhere. */

import { Lexer, type MarkedToken, type Token } from "marked";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { NOTE_CHARACTERS } from "../../engine/constants";

export function Markdown({ text }: { text: string }) {
  return <div class="markdown">{useMemo(() => elementsOf(text), [text])}</div>;
}

export function elementsOf(text: string): ComponentChildren {
  // An embed shows a link's text before Python has checked it.
  const cut = text.slice(0, NOTE_CHARACTERS);
  try {
    return drawAll(new Lexer({ gfm: false }).lex(cut));
  } catch {
    // Quotes or emphasis nested past what the stack holds.
    return <p>{cut}</p>;
  }
}

const drawAll = (tokens: Token[]) => (tokens as MarkedToken[]).map(draw);

function draw(token: MarkedToken): ComponentChildren {
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "paragraph":
      return <p>{drawAll(token.tokens)}</p>;
    case "heading":
      return (
        <p>
          <b>{drawAll(token.tokens)}</b>
        </p>
      );
    case "blockquote":
      return <blockquote>{drawAll(token.tokens)}</blockquote>;
    case "list": {
      const items = token.items.map((item, index) => <li key={index}>{drawAll(item.tokens)}</li>);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "strong":
      return <b>{drawAll(token.tokens)}</b>;
    case "em":
      return <i>{drawAll(token.tokens)}</i>;
    case "br":
      return <br />;
    case "escape":
      return token.text;
    case "text":
      return token.tokens ? drawAll(token.tokens) : token.raw;
    case "link":
    case "image":
      if (!/^https?:\/\//i.test(token.href)) return token.raw;
      return (
        <a href={token.href} title={token.href} target="_blank" rel="noopener noreferrer nofollow">
          {token.text ? drawAll(token.tokens) : token.href}
        </a>
      );
    default:
      return token.raw;
  }
}
