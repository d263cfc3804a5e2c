/** The editor and its buttons. They keep their place below the text, so that opening or saving a line moves nothing. */
import { BLOCK_TYPES, type BlockType } from "@galley/core/result";
import type { VNode } from "preact";
import type { Parameters } from "./api.ts";
import { Details } from "./details.tsx";
import { Editor } from "./editor.tsx";
import type { Item } from "./items.ts";
import { editorField, focusEditor } from "./keys.ts";
import type { Session, Tool } from "./session.ts";

const TOOL_HINTS: Record<Tool, string> = {
  draw: "Drag a box around one line on the scan.",
  redraw: "Drag the line's new box on the scan.",
  "move-line": "Choose the line that this one is to follow.",
  "move-block": "Choose any line of the block that this one is to follow.",
};

interface ButtonProps {
  session: Session;
  children: string;
  label?: string;
  /** What it does, or the tool that it picks up. */
  does: (() => void) | Tool;
  when?: unknown;
}

/** It leaves the focus in the editor, and with it the caret and a tablet's keyboard. */
export function ActionButton({ session, children, label, does, when = true }: ButtonProps): VNode {
  const act = (): void => {
    const field = editorField();
    if (field && !session.held) session.moveCaret([field.selectionStart, field.selectionEnd]);
    session.act(typeof does === "string" ? () => session.pickUp(does) : does);
  };
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      aria-pressed={typeof does === "string" ? session.tool === does : undefined}
      disabled={!when}
      onMouseDown={(event) => event.preventDefault()}
      onClick={act}
    >
      {children}
    </button>
  );
}

function LineTools({ session, item: { field } }: { session: Session; item: Partial<Item> }): VNode {
  const isLine = Boolean(field && !field.cell);
  const next = session.items[session.items.findIndex((item) => item.field === field) + 1]?.field;
  const button = (text: string, label: string, does: ButtonProps["does"], when: unknown = isLine): VNode => (
    <ActionButton session={session} label={label} does={does} when={Boolean(when)}>
      {text}
    </ActionButton>
  );
  return (
    <div class="tools">
      <span class="quiet">Line</span>
      {button("Split", "Split the line at the caret", () => session.split())}
      {button("Join", "Join the next line to this one", () => session.join(), isLine && next && !next.cell)}
      {button("↑", "Move the line up", () => session.moveLine(-1))}
      {button("↓", "Move the line down", () => session.moveLine(1))}
      {button("Move…", "Move the line after another", "move-line")}
      {button("Redraw", "Redraw the line's box", "redraw")}
      {button("Take back", "Take back", () => session.takeBack(), field?.was !== undefined)}
    </div>
  );
}

function BlockTools({ session, item: { block, field } }: { session: Session; item: Partial<Item> }): VNode {
  const button = (text: string, label: string, does: ButtonProps["does"], when: unknown = block): VNode => (
    <ActionButton session={session} label={label} does={does} when={Boolean(when)}>
      {text}
    </ActionButton>
  );
  const isInside = field?.line && String(field.line.box) !== String(block?.anchor);
  const setType = (type: BlockType): void => {
    session.act(() => session.setType(type));
    focusEditor();
  };
  return (
    <div class="tools">
      <span class="quiet">Block</span>
      {button("Split", "Begin a new block at this line", () => session.splitBlock(), isInside ?? false)}
      {button("Join", "Join the next block to this one", () => session.joinBlocks(), field ?? false)}
      {button("↑", "Move the block up", () => session.moveBlock(-1))}
      {button("↓", "Move the block down", () => session.moveBlock(1))}
      {button("Move…", "Move the block after another", "move-block")}
      <select
        aria-label="The block's type"
        disabled={!block}
        value={block?.type ?? "paragraph"}
        onChange={({ currentTarget }) => setType(currentTarget.value as BlockType)}
      >
        {BLOCK_TYPES.map((type) => (
          <option key={type}>{type}</option>
        ))}
      </select>
      {block && !field && button("Remove", "Remove the block", () => session.removeBlock())}
      {session.page?.isRearranged &&
        button("Restore", "Restore the blocks and order as read", () => session.restoreOrder())}
    </div>
  );
}

function history({ label, field }: Item): string {
  if (field?.was === undefined) return label;
  if (field.was === field.text) return `${label}, confirmed as read`;
  return field.was ? `${label}, read as “${field.was}”` : `${label}, added`;
}

export function Dock({ session, scan }: { session: Session; scan: Parameters }): VNode {
  const { chosen, draft, tool, hint, page } = session;
  const idle = "Choose a line, or press Tab for the first doubtful word.";
  return (
    <footer class="dock" aria-busy={Boolean(session.held)}>
      {chosen && draft ? (
        <Editor session={session} item={chosen} draft={draft} scan={scan} />
      ) : (
        <p class="idle">{chosen ? "" : idle}</p>
      )}
      <div class="tools">
        <output class={tool || hint ? "title hint" : "title quiet"}>
          {tool ? TOOL_HINTS[tool] : (hint ?? (chosen ? history(chosen) : ""))}
        </output>
        <ActionButton session={session} label="Previous doubtful word" does={() => session.toDoubt(-1)}>
          ‹
        </ActionButton>
        <ActionButton session={session} does={() => session.toDoubt(1)}>
          Next doubt ›
        </ActionButton>
        <ActionButton
          session={session}
          label="Discard the change and close"
          does={() => session.cancel()}
          when={Boolean(chosen || tool)}
        >
          ×
        </ActionButton>
        <ActionButton session={session} does={() => session.accept()} when={Boolean(draft)}>
          {draft?.text === draft?.base ? "Confirm" : "Save"}
        </ActionButton>
      </div>
      <LineTools session={session} item={chosen ?? {}} />
      <BlockTools session={session} item={chosen ?? {}} />
      {page && <Details page={page} line={chosen?.field?.line} />}
    </footer>
  );
}
