import type { BlockType, Cell, Line } from "@galley/core/result";
import { blocksOf, type FilledBlock, gridOf } from "./blocks.ts";
import { endsInHyphen, vocabulary, wholeWord } from "./hyphens.ts";
import { type Order, type PlacedPage, printable } from "./writer.ts";

const RUNNING: BlockType[] = ["header", "footer", "page-number"];
/** What a paragraph may run on past, to the next column or page. */
const FLOATING: BlockType[] = ["footnote", "marginalia", "caption", "table", "picture", "separator"];

function escapeInline(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|~#]|&(?=#?\w+;)/g, "\\$&");
}

/** Also stops the start of a line from reading as a list, a rule or an underlined heading. */
function escapeLine(text: string): string {
  return escapeInline(text)
    .replace(/^[-+=]/, "\\$&")
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** Verse, lists and addresses begin nearly every line afresh, and keep their lines. */
function keepsLines(lines: Line[]): boolean {
  const fresh = lines.filter(({ text }) => /^[^\p{L}]*\p{Lu}\P{Lu}|^[\d•]/u.test(text));
  const measure = lines.reduce((most, { text }) => Math.max(most, text.length), 0);
  const short = lines.slice(0, -1).filter(({ text }) => text.length < 0.9 * measure);
  return lines.length >= 4 && fresh.length >= 0.85 * lines.length && short.length >= 0.3 * lines.length;
}

function joined(lines: Line[], known: Set<string>): string {
  const parts = lines.map((line, i) => {
    const second = lines[i + 1]?.words[0]?.text;
    if (second === undefined) return line.text;
    const whole = wholeWord(line, second, known);
    if (!whole) return /(\d[-–]|\S—)$/.test(line.text) ? line.text : `${line.text} `;
    const first = line.words[line.words.length - 1].text;
    return line.text.slice(0, -first.length) + whole.slice(0, -second.length);
  });
  return parts.join("");
}

function table(cells: Cell[]): string {
  const [head, ...body] = gridOf(cells).map((row) => row.map(escapeInline));
  return [head, head.map(() => "---"), ...body].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

function passage({ type, cells, lines }: FilledBlock, known: Set<string>): string {
  if (cells?.length) return table(cells);
  if (lines.length === 0) return "";
  if (type === "table" || (type === "paragraph" && keepsLines(lines)))
    return lines.map((line) => escapeLine(line.text)).join("  \n");
  const text = joined(lines, known);
  if (type === "heading") return `## ${escapeInline(text)}`;
  if (type === "caption") return `*${escapeInline(text)}*`;
  return type === "footnote" || type === "marginalia" ? `> ${escapeLine(text)}` : escapeLine(text);
}

function runsOn(before: Line[], after: Line[]): boolean {
  const [end, start] = [before[before.length - 1].text, after[0].text];
  if (keepsLines(after)) return false;
  return /^\p{Ll}/u.test(start) ? !/[.!?]["'”’»]?$/.test(end) : endsInHyphen(end) && /^\p{L}/u.test(start);
}

/** Writes a document page by page. It holds back only the paragraph that may go on, and the notes that wait for its end. */
export class MarkdownFlow {
  private open: FilledBlock | undefined;
  private waiting: string[] = [];
  private known = new Set<string>();
  private isFirst = true;

  /** The text that this page completes. */
  add(page: PlacedPage): string {
    if (page.status === "failed" || page.status === "unread") {
      return this.end() + this.separated([`<!-- Page ${page.inVolume?.position ?? page.number} was not read -->`]);
    }
    this.known = vocabulary([...(this.open?.lines ?? []), ...page.lines]);
    return blocksOf(page)
      .filter((block) => !RUNNING.includes(block.type))
      .map((block) => this.addBlock(block))
      .join("");
  }

  /** What was held back. */
  end(): string {
    const passages = [this.open ? passage(this.open, this.known) : "", ...this.waiting];
    this.open = undefined;
    this.waiting = [];
    return this.separated(passages);
  }

  private addBlock(block: FilledBlock): string {
    if (FLOATING.includes(block.type) || block.lines.length === 0) {
      this.waiting.push(passage(block, this.known));
      return this.open ? "" : this.end();
    }
    if (block.type === "paragraph" && this.open?.type === "paragraph" && runsOn(this.open.lines, block.lines)) {
      this.open.lines.push(...block.lines);
      return "";
    }
    const done = this.end();
    this.open = block;
    return done;
  }

  private separated(passages: string[]): string {
    const text = passages.filter(Boolean).map((passage) => `${passage}\n`);
    if (text.length === 0) return "";
    const gap = this.isFirst ? "" : "\n";
    this.isFirst = false;
    return gap + text.join("\n");
  }
}

export function* writeMarkdown({ pages }: Order): Iterable<string> {
  const flow = new MarkdownFlow();
  for (const page of pages) yield flow.add(page);
  yield flow.end();
}
