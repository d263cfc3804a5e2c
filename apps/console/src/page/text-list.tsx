/** The page's text: its blocks in reading order, with tables as tables. */
import { isDoubtful } from "@galley/review/scale";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Field, ShownBlock } from "../server/sheet.ts";
import { percent } from "../view/format.ts";
import { bearsText, type Item } from "./items.ts";
import { isCopying } from "./keys.ts";
import type { Session } from "./session.ts";

/** The boxes of the words that a search found, as strings. */
type Hits = Set<string>;

function wordsOf({ text, words, was }: Field, hits: Hits): ComponentChildren {
  if (text === "") return <s>{was}</s>;
  return words.flatMap((word, i) => {
    const note = `${percent(word.confidence)} sure${word.raw ? `, first read as ${word.raw}` : ""}`;
    const Tag = isDoubtful(word) ? "mark" : "span";
    return [
      i > 0 && " ",
      <Tag
        key={i}
        data-word={i}
        class={hits.has(String(word.box)) ? "hit" : undefined}
        title={Tag === "mark" ? note : undefined}
      >
        {word.text}
      </Tag>,
    ];
  });
}

interface EntryProps {
  item: Item;
  hits: Hits;
  isChosen: boolean;
  /** Its unsaved text, if it has any. */
  typed?: string;
}

/** A newspaper has thousands of words, and a key changes one line. */
function Entry({ item, hits, isChosen, typed }: EntryProps): VNode {
  return useMemo(() => {
    const { id, field, number } = item;
    const state = typed !== undefined ? "unsaved" : field?.was !== undefined ? "corrected" : "";
    const shared = { "data-id": id, class: `${state} ${isChosen ? "chosen" : ""}` };
    const content = typed ?? (field && wordsOf(field, hits));
    return field?.cell ? (
      <td {...shared} rowSpan={field.cell.rowSpan} colSpan={field.cell.columnSpan}>
        {content}
      </td>
    ) : (
      <li {...shared} data-number={number}>
        <span>{content}</span>
      </li>
    );
  }, [item, hits, isChosen, typed]);
}

function Rows({ items, entry }: { items: Item[]; entry(item: Item): VNode }): VNode {
  const rows: Item[][] = [];
  for (const item of items) {
    const row = item.field?.cell?.row ?? 0;
    rows[row] = [...(rows[row] ?? []), item];
  }
  return (
    <div class="grid">
      <table>
        <tbody>
          {Array.from(rows, (cells, row) => (
            <tr key={row}>{cells?.map(entry)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function TextList({ session, hits }: { session: Session; hits: Hits }): VNode {
  const { items, chosen, unsaved, page } = session;
  const list = useRef<HTMLDivElement>(null);
  const pressed = useRef<string>(undefined);
  const blocks = useMemo(() => {
    const members = new Map(page?.blocks.map((block): [ShownBlock, Item[]] => [block, []]));
    for (const item of items) members.get(item.block as ShownBlock)?.push(item);
    return [...members];
  }, [items]);

  const at = items.findIndex((item) => item.id === chosen?.id);
  useLayoutEffect(() => {
    const reveal = (): unknown =>
      list.current?.querySelector(".chosen")?.scrollIntoView({ block: "nearest", inline: "nearest" });
    // A line that was just clicked stays under the pointer for a second click.
    const timer = setTimeout(reveal, pressed.current === chosen?.id ? 600 : 0);
    pressed.current = undefined;
    return () => clearTimeout(timer);
  }, [chosen?.id, at]);
  useLayoutEffect(() => {
    if (!chosen) list.current?.querySelector(".hit")?.scrollIntoView({ block: "center" });
  }, [hits.size > 0]);

  const onClick = ({ target, detail }: MouseEvent): void => {
    const within = (kind: string): HTMLElement | null => (target as Element).closest(kind);
    const [entry, word] = [
      within("[data-id]") ?? within(".block")?.querySelector<HTMLElement>("[data-id]"),
      within("[data-word]"),
    ];
    const id = entry?.dataset.id;
    // Dragging over the text selects it, to be copied.
    if (!id || (detail === 1 && isCopying())) return;
    const index = word && (word.matches("mark, .hit") || detail > 1) ? Number(word.dataset.word) : undefined;
    pressed.current = id;
    session.act(() => session.choose(id, index ?? (detail > 1 && entry.matches("td") ? "all" : undefined)));
  };
  const entry = (item: Item): VNode => (
    <Entry key={item.id} item={item} hits={hits} isChosen={item.id === chosen?.id} typed={unsaved.get(item.id)?.text} />
  );
  const unplaced = session.unplaced();
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: keys.ts has the keys
    <div ref={list} class="lines" lang={page?.language ?? undefined} onClick={onClick}>
      {blocks.map(([block, members]) => (
        <section
          key={String(block.anchor)}
          class={`block ${bearsText(block) ? "" : "textless"}`}
          data-type={block.type}
        >
          {members[0].field?.cell ? <Rows items={members} entry={entry} /> : <ol>{members.map(entry)}</ol>}
        </section>
      ))}
      {unplaced.length > 0 && (
        <section class="block" data-type="not yet on the page">
          <ol>{unplaced.map(entry)}</ol>
        </section>
      )}
      {unplaced.length === 0 && !items.some((item) => item.field) && (
        <p class="empty">
          {page?.status === "unread"
            ? "There is writing on this page, and none of it was read."
            : "No text was found on this page."}
          <br />
          To type a line in, choose a patch of uncovered ink, or draw the line with Add line.
        </p>
      )}
    </div>
  );
}
