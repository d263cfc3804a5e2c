/** The keys of the proofreader's screen. They work wherever the focus is, unless a control has a use for them. */
import { useLayoutEffect } from "preact/hooks";
import type { Session } from "./session.ts";

export const KEY_HELP = [
  ["Enter", "save or confirm"],
  ["Tab", "next doubt"],
  ["↑ ↓", "line"],
  ["Esc", "discard"],
  ["PgUp PgDn", "page"],
  ["Shift PgDn", "next in the list"],
  ["Ctrl Enter", "split"],
  ["Ctrl Shift Enter", "join"],
  ["Alt ↑ ↓", "move line"],
  ["Alt Shift ↑ ↓", "move block"],
  ["Insert", "draw a line"],
];

export type Actions = Record<string, () => void>;

function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  return [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift", key].filter(Boolean).join("+");
}

function editingKeys(session: Session): Actions {
  return {
    Enter: () => session.accept(),
    "Shift+Enter": () => session.accept(),
    Escape: () => session.cancel(),
    Tab: () => session.toDoubt(1),
    "Shift+Tab": () => session.toDoubt(-1),
    ArrowDown: () => session.move(1, true),
    ArrowUp: () => session.move(-1, true),
    "Ctrl+Enter": () => session.split(),
    "Ctrl+Shift+Enter": () => session.join(),
    "Alt+ArrowDown": () => session.moveLine(1),
    "Alt+ArrowUp": () => session.moveLine(-1),
    "Alt+Shift+ArrowDown": () => session.moveBlock(1),
    "Alt+Shift+ArrowUp": () => session.moveBlock(-1),
    Insert: () => session.pickUp("draw"),
  };
}

export const editorField = (): HTMLTextAreaElement | null => document.querySelector(".editor textarea");

/** Gives the keys back to the open line. Its selection is as it was. */
export function focusEditor(): void {
  editorField()?.focus({ preventScroll: true });
}

/** Whether more than a word of the page's text has been selected with the mouse. */
export function isCopying(): boolean {
  const selection = getSelection();
  return Boolean(selection?.anchorNode?.parentElement?.closest(".lines")) && /\S\s+\S/.test(String(selection));
}

export function useKeys(session: Session, turning: Actions): void {
  useLayoutEffect(() => {
    const actions = { ...editingKeys(session), ...turning };
    const onKey = (event: KeyboardEvent): void => {
      const [name, target, field] = [nameOf(event), event.target as Element, editorField()];
      if (event.isComposing || target.matches("input:not([type=checkbox]), select")) return;
      // With no line open, Tab leads through the controls: after Esc, or once one of them has the focus.
      const isControl = target.matches("a, button, input, summary");
      if (!session.chosen && event.key === "Tab" && (isControl || session.left)) return;
      if (isControl && event.key === "Enter") return;
      if (field && !session.held) session.moveCaret([field.selectionStart, field.selectionEnd]);
      const isTyping = event.key.length === 1 && !event.ctrlKey && !event.metaKey;
      if (actions[name]) session.act(actions[name]);
      else if (session.held && isTyping) session.act(() => session.insert(event.key));
      else return void (/^Ctrl\+(c|Control|Meta)$/.test(name) || focusEditor());
      event.preventDefault();
    };
    // Touch is left out, since the focus would bring up the keyboard each time that the scan is moved.
    const onPointerUp = ({ pointerType, target }: PointerEvent): void => {
      if (pointerType !== "mouse" || (target as Element).closest("select, input:not([type=checkbox])")) return;
      if (!isCopying()) focusEditor();
    };
    addEventListener("keydown", onKey, true);
    addEventListener("pointerup", onPointerUp, true);
    return () => {
      removeEventListener("keydown", onKey, true);
      removeEventListener("pointerup", onPointerUp, true);
    };
  });
}
