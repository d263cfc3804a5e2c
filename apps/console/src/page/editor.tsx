import { isDoubtful } from "@galley/review/scale";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ShownLine } from "../server/desk.ts";
import { percent } from "../view/format.ts";

export function Words({ line }: { line: ShownLine }): VNode {
  if (line.text === "") return <s>{line.was}</s>;
  const words = line.words.flatMap((word, i) => {
    const note = `${percent(word.confidence)} sure${word.raw ? `, first read as ${word.raw}` : ""}`;
    return [
      i > 0 && " ",
      isDoubtful(word) ? (
        <mark key={i} title={note}>
          {word.text}
        </mark>
      ) : (
        word.text
      ),
    ];
  });
  return <>{words}</>;
}

/** Where each doubtful word lies in the text, as long as it has not been retyped. */
function doubtsIn(text: string, line: ShownLine): [start: number, end: number][] {
  const doubtful = new Set(line.words.filter(isDoubtful).map((word) => word.text));
  return [...text.matchAll(/\S+/g)].flatMap(({ 0: word, index }) =>
    doubtful.has(word) ? [[index, index + word.length]] : [],
  );
}

/** Lies behind the field, which cannot mark words itself, and gives it its height. */
function Underlay({ text, line }: { text: string; line: ShownLine }): VNode {
  const doubts = doubtsIn(text, line);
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

export interface EditorProps {
  line: ShownLine;
  text: string;
  picture: string;
  /** Whether to begin on the first doubtful word, or on the last. */
  entry?: 1 | -1;
  save(text: string | null): void;
  /** Goes to the line before or after, or to the next that has a doubtful word. */
  move(step: 1 | -1, toDoubt?: boolean): void;
  cancel(): void;
}

/** The chosen line: its picture over a field to type in. Leaving it in any way but Esc saves a change. */
export function Editor({ line, text, picture, entry, save, move, cancel }: EditorProps): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const state = useRef({ saved: text, typed: text, save, isFresh: !entry }).current;
  const [shown, setShown] = useState(text);
  state.save = save;
  const commit = (always = false): void => {
    if (always || state.typed !== state.saved) state.save(state.typed);
    state.saved = state.typed;
  };
  const show = (value: string): void => {
    [state.saved, state.typed, (field.current as HTMLTextAreaElement).value] = [value, value, value];
    setShown(value);
  };

  useLayoutEffect(() => {
    if (state.typed === state.saved) show(text);
  }, [text]);
  useLayoutEffect(() => {
    const [start, end] = (entry && doubtsIn(text, line).at(entry > 0 ? 0 : -1)) || [text.length, text.length];
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(start, end);
    field.current?.closest("li")?.scrollIntoView({ block: "nearest" });
  }, []);
  useEffect(() => {
    const warn = (event: Event): unknown => state.typed !== state.saved && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => {
      removeEventListener("beforeunload", warn);
      commit();
    };
  }, []);

  function toDoubt(step: 1 | -1): void {
    const input = field.current as HTMLTextAreaElement;
    const doubts = doubtsIn(input.value, line);
    // A line opens with the caret at its end, and its own doubtful words must not be passed over for that.
    const from = state.isFresh && input.selectionStart === input.value.length ? 0 : input.selectionEnd;
    state.isFresh = false;
    const next =
      step > 0 ? doubts.find(([start]) => start >= from) : doubts.findLast(([, end]) => end < input.selectionStart);
    if (next) input.setSelectionRange(...next);
    else move(step, true);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") {
      show(text);
      cancel();
    } else if (event.key === "Tab") toDoubt(event.shiftKey ? -1 : 1);
    else if (["Enter", "ArrowDown", "ArrowUp"].includes(event.key)) {
      commit(event.key === "Enter");
      move(event.key === "ArrowUp" ? -1 : 1);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }

  return (
    <div class="editor">
      <img src={picture} alt="" />
      <div class="field">
        <Underlay text={shown} line={line} />
        <textarea
          ref={field}
          rows={1}
          aria-label="The line's text"
          spellcheck={false}
          autocapitalize="off"
          onInput={({ currentTarget }) => {
            state.typed = currentTarget.value;
            state.isFresh = false;
            setShown(state.typed);
          }}
          onKeyDown={onKeyDown}
          onBlur={() => commit()}
        />
      </div>
      {line.was !== undefined && (
        <p class="quiet">
          {line.was === line.text ? (
            "Confirmed as read."
          ) : (
            <>
              Read as <q>{line.was}</q>
            </>
          )}{" "}
          <button type="button" onClick={() => save(null)}>
            Take back
          </button>
        </p>
      )}
    </div>
  );
}
