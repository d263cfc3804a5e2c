/** Takes an earlier OCR layer out of a page's content, and leaves every other byte of it as it is. */
import { type PDFDict, type PDFObject, PDFRawStream, PDFRef } from "@cantoo/pdf-lib";
import { contentOf, contentStreams, isForm, xObjectRef } from "../../decode/pdf/content.ts";
import { entry, numberOf, resourcesOf } from "../../decode/pdf/values.ts";

const MODES = { fill: 0, invisible: 3 };
/** What stands for each operator that shows text. Two of them also move to the next line. */
const WITHOUT_TEXT: Record<string, (operands: string[]) => string> = {
  Tj: () => "",
  TJ: () => "",
  "'": () => "T*",
  '"': ([words, letters]) => `${words} Tw ${letters} Tc T*`,
};

interface Operation {
  operator: string;
  operands: string[];
  start: number;
  end: number;
}

/** pdf-lib's parser does not say where an operation lies, and drops inline images (ISO 32000-1, 7.8.2 and 8.9.7). */
function* operationsOf(content: string): Iterable<Operation> {
  const token = /%[^\r\n]*|<<|>>|<[^>]*>|[[\](){}]|\/?[^\s\0%()<>[\]{}/]+|\//g;
  const skip = (pattern: RegExp, isEnd: (found: string) => boolean): void => {
    pattern.lastIndex = token.lastIndex;
    let found = pattern.exec(content);
    while (found && !isEnd(found[0])) found = pattern.exec(content);
    token.lastIndex = found ? pattern.lastIndex : content.length;
  };
  let [operands, start]: [string[], number] = [[], 0];
  for (let match = token.exec(content); match; match = token.exec(content)) {
    const [text] = match;
    if (text[0] === "%") continue;
    if (operands.length === 0) start = match.index;
    let depth = 1;
    const closesString = (sign: string): boolean => {
      depth += Number(sign === "(") - Number(sign === ")");
      return depth === 0;
    };
    if (text === "(") skip(/\\.|[()]/gs, closesString);
    if (text === "ID") skip(/[\s\0>]EI(?=\s[\s!-~]{0,8}$|\s[\s!-~]{8})/g, () => true);
    if (/^[A-Za-z'"]/.test(text) && !/^(true|false|null)$/.test(text)) {
      yield { operator: text, operands, start, end: token.lastIndex };
      operands = [];
    } else operands.push(text);
  }
}

const nameOf = (token = ""): string =>
  token.slice(1).replace(/#(\w\w)/g, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));

export interface Stripped {
  content: string;
  /** The forms that held hidden text, by object number, each with its new content. */
  forms: Map<number, { dict: PDFDict; content: string }>;
}

/** @param scan Which of the page's images hides all text before it, as `pageContent` gives it. */
export async function withoutHiddenText(page: PDFDict, scan: number): Promise<Stripped> {
  const forms: Stripped["forms"] = new Map();
  const open = new Set<PDFRef>();
  let images = 0;
  type State = { mode: number; alpha: number };
  const strip = async (content: string, resources: PDFObject | undefined, initial: State): Promise<string> => {
    const [kept, saved]: [string[], State[]] = [[], []];
    let [state, copied] = [initial, 0];
    for (const { operator, operands, start, end } of operationsOf(content)) {
      if (operator === "q") saved.push(state);
      else if (operator === "Q") state = saved.pop() ?? state;
      else if (operator === "Tr") state = { ...state, mode: Number(operands[0]) };
      else if (operator === "gs") {
        const alpha = entry(entry(entry(resources, "ExtGState"), nameOf(operands[0])), "ca");
        state = { ...state, alpha: numberOf(alpha, state.alpha) };
      } else if (operator === "ID") images++;
      else if (operator === "Do") await draw(xObjectRef(resources, nameOf(operands[0])), resources, state);
      const isHidden =
        images <= scan || state.mode === MODES.invisible || (state.mode === MODES.fill && state.alpha === 0);
      if (!isHidden || !Object.hasOwn(WITHOUT_TEXT, operator)) continue;
      kept.push(content.slice(copied, start), ` ${WITHOUT_TEXT[operator](operands)} `);
      copied = end;
    }
    return kept.join("") + content.slice(copied);
  };
  const draw = async (ref: PDFObject | undefined, resources: PDFObject | undefined, state: State): Promise<void> => {
    const drawn = page.context.lookup(ref);
    if (!(ref instanceof PDFRef && drawn instanceof PDFRawStream) || open.has(ref)) return;
    if (!isForm(drawn)) return void images++;
    open.add(ref);
    const before = (await contentOf([drawn])).toString("latin1");
    const content = await strip(before, entry(drawn.dict, "Resources") ?? resources, state);
    if (content !== before) forms.set(ref.objectNumber, { dict: drawn.dict, content });
    open.delete(ref);
  };
  const content = (await contentOf(contentStreams(page))).toString("latin1");
  return { content: await strip(content, resourcesOf(page), { mode: MODES.fill, alpha: 1 }), forms };
}
