/** The proofreading of one page: typing, and the changes to its lines and blocks. */
import type { BlockType, Box } from "@galley/core/result";
import type { Edit, Seen } from "@galley/review/corrections";
import { sameBox } from "@galley/review/shapes";
import type { RequestError } from "./api.ts";
import { Cursor, type Step } from "./cursor.ts";
import { fieldId } from "./draft.ts";
import { bearsText, type Item } from "./items.ts";
import { outbox } from "./outbox.ts";

/** What the next drag on the scan, or the next choice of a line, is for. */
export type Tool = "draw" | "redraw" | "move-line" | "move-block";

const sideOf = (step: Step): "before" | "after" => (step > 0 ? "after" : "before");

export class Session extends Cursor {
  tool?: Tool;

  override choose(id: string, word?: number | "all"): void {
    const { tool, chosen } = this;
    const item = this.items.find((one) => one.id === id);
    this.tool = undefined;
    if (tool !== "move-line" && tool !== "move-block") super.choose(id, word);
    else if (item && (tool === "move-line" ? id !== chosen?.id : item.block !== chosen?.block))
      this.moveTo(tool, item, 1);
  }

  /** Puts down the tool first, if one is in hand. */
  override cancel(): void {
    if (!this.tool) super.cancel();
    this.tool = undefined;
  }

  pickUp(tool: Tool): void {
    this.tool = this.tool === tool ? undefined : tool;
  }

  /** A box was drawn on the scan, or a patch of uncovered ink was chosen. */
  drawn(box: Box): void {
    const [{ tool }, id] = [this, fieldId(box, false)];
    this.tool = undefined;
    if (tool === "redraw")
      this.changeLine(
        (seen) => ({ kind: "redraw", seen, box }),
        () => id,
      );
    else this.open(this.items.find((item) => item.id === id) ?? { id, box, label: "A new line" });
  }

  split(): void {
    const { text = "" } = this.draft ?? {};
    // The server counts in text whose spaces are evened out.
    const at = text.slice(0, this.caret[0]).normalize().replace(/\s+/g, " ").trimStart().length;
    const index = this.indexOf(this.chosen);
    this.changeLine(
      (seen) => ({ kind: "split", seen, at }),
      () => this.items[index + 1]?.id,
      true,
    );
  }

  join(): void {
    const index = this.indexOf(this.chosen);
    const edit = (seen: Seen): Edit | undefined => {
      const next = this.items[this.indexOf(this.chosen) + 1]?.field;
      return next?.line && !next.cell ? { kind: "join", seen, next: next.line } : undefined;
    };
    this.changeLine(edit, () => this.items[index]?.id);
  }

  takeBack(): void {
    if (this.draft) outbox.revert(this.draft);
    const [index, box] = [this.indexOf(this.chosen), this.chosen?.box as Box];
    const wasAdded = this.chosen?.field?.was === "" && !this.chosen.field.cell;
    const same = (): string | undefined => this.items.find((item) => sameBox(item.box, box))?.id;
    this.changeLine(
      (seen) => ({ kind: "take-back", seen }),
      () => same() ?? (wasAdded ? undefined : this.items[index]?.id),
    );
  }

  /** From a block's first or last line, it moves into the neighbouring block. */
  moveLine(step: Step): void {
    const to = this.next(step, ({ field, block }) => Boolean(field && !field.cell && bearsText(block)));
    if (to) this.moveTo("move-line", to, to.block === this.chosen?.block ? step : (-step as Step));
  }

  moveBlock(step: Step): void {
    const to = this.next(step, ({ block }) => block !== this.chosen?.block);
    if (to) this.moveTo("move-block", to, step);
  }

  splitBlock(): void {
    this.changeBlocks(({ field }) => field?.line && { kind: "split-block", line: field.line.box });
  }

  joinBlocks(): void {
    const next = this.next(1, ({ block, field }) => block !== this.chosen?.block && Boolean(field))?.block;
    this.changeBlocks(({ block }) => block && next && { kind: "join-blocks", block: block.anchor, next: next.anchor });
  }

  setType(type: BlockType): void {
    this.changeBlocks(({ block }) => block && { kind: "block-type", block: block.anchor, seen: block.type, type });
  }

  removeBlock(): void {
    this.changeBlocks(({ block }) => block && { kind: "remove-block", block: block.anchor });
  }

  restoreOrder(): void {
    this.changeBlocks(() => ({ kind: "restore-order" }));
  }

  private moveTo(kind: "move-line" | "move-block", { field, block: other }: Item, step: Step): void {
    const side = sideOf(step);
    this.changeBlocks(({ field: own, block }) => {
      if (kind === "move-block") return block && other && { kind, block: block.anchor, to: other.anchor, side };
      return own?.line && field?.line && { kind, line: own.line.box, to: field.line.box, side };
    });
  }

  /**
   * Saves what was typed, and then makes a change that is worked out from the page as it then stands.
   * @param land Gives the item to open afterwards.
   */
  private change(make: (chosen: Item) => Edit | undefined, land: (was: Item) => void): void {
    if (!this.chosen) return;
    if (this.draft) outbox.commit(this.draft);
    this.hold(async () => {
      try {
        await outbox.flush();
        if (this.unsaved.size > 0) throw new Error("some typed text on this page has to be saved or discarded first");
        const was = this.chosen as Item;
        const edit = make(was);
        this.error = undefined;
        if (!edit) return;
        await outbox.edit(this.named, this.sheet?.source.sha256 as string, edit);
        if (!this.isOver) land(was);
      } catch (error) {
        this.error = `The change was not made: ${(error as Error).message}.`;
        if ((error as RequestError).status === 409) await this.refresh();
      }
    });
  }

  private reopen(id: string | undefined): void {
    const item = this.items.find((one) => one.id === id);
    outbox.close();
    this.chosen = undefined;
    if (item) this.open(item);
  }

  private changeLine(make: (seen: Seen) => Edit | undefined, next: () => string | undefined, atStart = false): void {
    const seen = (line: Seen, isCell: boolean): Seen => ({
      box: line.box,
      text: isCell ? line.text : (this.draft?.base ?? ""),
    });
    this.change(
      ({ field }) => field?.line && make(seen(field.line, Boolean(field.cell))),
      () => {
        this.reopen(next());
        if (atStart) this.select([0, 0]);
      },
    );
  }

  /** The line stays open. One that has become a table's row, or the reverse, gives way to its successor. */
  private changeBlocks(make: (chosen: Item) => Edit | undefined): void {
    this.change(make, ({ field }) => {
      const isIt = (item: Item): boolean =>
        Boolean(field?.line && item.field?.line && sameBox(item.field.line.box, field.line.box));
      if (!this.chosen?.block) this.reopen(this.items.find(isIt)?.id);
    });
  }
}
