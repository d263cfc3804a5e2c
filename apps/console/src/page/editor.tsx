import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { address, type Parameters } from "./api.ts";
import type { Draft } from "./draft.ts";
import { doubtsIn, type Item, type Span } from "./items.ts";
import type { Session } from "./session.ts";

/** Lies behind the field, which cannot mark words itself, and gives it its height. */
function Underlay({ text, doubts }: { text: string; doubts: Span[] }): VNode {
  const parts = doubts.flatMap(([start, end], i) => [
    text.slice(doubts[i - 1]?.[1] ?? 0, start),
    <mark key={start}>{text.slice(start, end)}</mark>,
  ]);
  return (
    <div aria-hidden="true">
      {parts}
      {text.slice(doubts.at(-1)?.[1] ?? 0)}{" "}
    </div>
  );
}

interface Props {
  session: Session;
  item: Item;
  draft: Draft;
  /** Names the scan in a picture's address. */
  scan: Parameters;
}

/** The open line's picture over a field to type in. It holds no state: the text is the draft's. */
export function Editor({ session, item, draft, scan }: Props): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const { caret } = session;
  useLayoutEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(...caret);
  }, [caret]);

  const onBeforeInput = (event: InputEvent): void => {
    if (!session.held) return;
    event.preventDefault();
    const { data, inputType } = event;
    if (data || inputType === "deleteContentBackward") session.act(() => session.insert(data ?? undefined));
  };
  const picture = address("line", { ...scan, box: String(item.box) });
  return (
    <div class="editor">
      <img key={picture} src={picture} alt="" draggable={false} />
      <div class="field">
        <Underlay text={draft.text} doubts={doubtsIn(draft.text, item.field)} />
        <textarea
          ref={field}
          rows={1}
          aria-label="The line's text"
          placeholder={item.field ? undefined : "Type what the picture says"}
          value={draft.text}
          spellcheck={false}
          autocapitalize="off"
          autocorrect="off"
          enterkeyhint="next"
          onBeforeInput={onBeforeInput}
          onInput={({ currentTarget: { value, selectionStart, selectionEnd } }) =>
            session.type(value, [selectionStart, selectionEnd])
          }
        />
      </div>
    </div>
  );
}
