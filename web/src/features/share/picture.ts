/** Draws one step as a picture, for sites that take no iframes. */

import type { Page, View } from "../../engine/view";
import { grouped, offset } from "../../panels/format";

const WIDTH = 720;
const HEIGHT = 378;
const SCALE = 2;
const MARGIN = 24;
const ROW = 22;
const ROWS = 9;
const SECOND_COLUMN = 372;
const TOP = 84;

/** The rows around the list's focus. */
function around<Row>({ rows, start, focus }: Page<Row>): { rows: Row[]; marked: number } {
  const at = (focus ?? start) - start;
  const first = Math.max(0, Math.min(at - Math.floor(ROWS / 2), rows.length - ROWS));
  return { rows: rows.slice(first, first + ROWS), marked: at - first };
}

class Sheet {
  readonly canvas = Object.assign(document.createElement("canvas"), {
    width: WIDTH * SCALE,
    height: HEIGHT * SCALE,
  });
  private readonly pen = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  private readonly page = getComputedStyle(document.body);

  constructor() {
    this.pen.scale(SCALE, SCALE);
    this.pen.textBaseline = "middle";
  }

  box(colour: string, x: number, y: number, width: number, height: number): void {
    this.use(colour);
    this.pen.fillRect(x, y, width, height);
  }

  /** `font` is a weight and size followed by "sans" or "mono". Long text loses its middle. */
  text(words: string, colour: string, font: string, x: number, y: number, width: number): void {
    this.use(colour);
    this.pen.font = font.replace(/sans|mono/, (name) => this.page.getPropertyValue(`--${name}`));
    const letters = [...words.slice(0, 400)];
    let shown = letters.join("");
    for (let kept = letters.length - 8; kept > 0; kept--) {
      if (this.pen.measureText(shown).width <= Math.abs(width)) break;
      shown = [...letters.slice(0, kept), "…", ...letters.slice(-6)].join("");
    }
    // A negative width runs leftwards from x.
    this.pen.textAlign = width < 0 ? "right" : "left";
    this.pen.fillText(shown, x, y);
  }

  /** A canvas cannot read the theme's light-dark() colours, but an element can. */
  private use(colour: string): void {
    const probe = document.body.appendChild(document.createElement("i"));
    probe.style.color = `var(--${colour})`;
    this.pen.fillStyle = getComputedStyle(probe).color;
    probe.remove();
  }
}

function drawProgram(sheet: Sheet, view: View): void {
  const { rows, marked } = around(view.program);
  sheet.text("Program", "muted", "600 12px sans", MARGIN, TOP - ROW, 200);
  rows.forEach((row, index) => {
    const y = TOP + index * ROW;
    if (index === marked) {
      sheet.box("tint", MARGIN - 8, y - ROW / 2, SECOND_COLUMN - MARGIN - 16, ROW);
      sheet.text("▶", "accent", "11px sans", MARGIN, y, 20);
    }
    sheet.text(offset(row.pc), "faint", "13px mono", MARGIN + 20, y, 50);
    const words = row.name ? `${row.name} ${row.operand ?? ""}` : row.bytes;
    sheet.text(words, "ink", "13px mono", MARGIN + 68, y, 246);
  });
}

function drawStack(sheet: Sheet, { stack }: View): void {
  const right = WIDTH - MARGIN;
  sheet.text("Stack, top first", "muted", "600 12px sans", SECOND_COLUMN, TOP - ROW, 200);
  if (stack.total === 0) sheet.text("Empty", "faint", "13px sans", SECOND_COLUMN, TOP, 200);
  const shown = stack.rows.slice(0, stack.total > ROWS ? ROWS - 1 : ROWS);
  shown.forEach((row, index) => {
    const y = TOP + index * ROW;
    if (row.change)
      sheet.box("tint", SECOND_COLUMN - 8, y - ROW / 2, right - SECOND_COLUMN + 16, ROW);
    sheet.text(row.value, "ink", "13px mono", SECOND_COLUMN, y, 236);
    sheet.text(row.name ?? "", "accent", "12px sans", right, y, -84);
  });
  if (stack.total > shown.length) {
    const others = `${grouped(stack.total - shown.length)} more`;
    sheet.text(others, "faint", "12px sans", SECOND_COLUMN, TOP + shown.length * ROW, 200);
  }
}

/** The picture's caption, and its text for those who cannot see it. */
export const sentenceOf = (view: View) => view.next?.sentence ?? view.result?.message ?? "";

export function drawStep(view: View, title: string, site: string): HTMLCanvasElement {
  const sheet = new Sheet();
  const inner = WIDTH - 2 * MARGIN;
  const gas = grouped(view.result?.gasUsed ?? view.gasUsed);
  sheet.box("surface", 0, 0, WIDTH, HEIGHT);
  sheet.box("raised", 0, 0, WIDTH, 42);
  sheet.text(title, "ink", "600 15px sans", MARGIN, 21, 400);
  const figures = `step ${grouped(view.position)} · ${gas} gas used`;
  sheet.text(figures, "muted", "13px sans", WIDTH - MARGIN, 21, -260);
  drawProgram(sheet, view);
  drawStack(sheet, view);
  sheet.box("line", 0, 282, WIDTH, 1);
  sheet.text(sentenceOf(view), "ink", "15px sans", MARGIN, 305, inner);
  const detail = view.next ? `Gas: ${view.next.gasSentence}` : (view.result?.reason ?? "");
  sheet.text(detail, "muted", "13px sans", MARGIN, 328, inner);
  sheet.box("raised", 0, HEIGHT - 30, WIDTH, 30);
  sheet.text(
    site.replace(/^https?:\/\/|\/$/g, ""),
    "accent",
    "12px sans",
    MARGIN,
    HEIGHT - 15,
    inner,
  );
  return sheet.canvas;
}
