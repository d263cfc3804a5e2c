/** What arranging knows of a text. It is the same for any language and script. */
export interface TextShape {
  length: number;
  words: number;
  /** Shares of the characters other than spaces. */
  digits: number;
  letters: number;
  /** A share of the letters. */
  capitals: number;
  /** 0 for a small letter, 1 a capital, 2 a quotation mark or dash, 3 a figure, 4 a note's mark, 5 anything else. */
  opening: number;
  /** 0 for a hyphen, 1 a small letter, 2 a comma, 3 a capital, 4 a figure, 5 anything else, 6 a colon, 7 a stop. */
  ending: number;
}

export const OPENING = { small: 0, capital: 1, figure: 3, note: 4 } as const;
export const ENDING = { hyphen: 0, small: 1, comma: 2, figure: 4, colon: 6, stop: 7 } as const;

const OPENINGS = /^(?:([*†‡§¹²³⁴⁵⁶⁷⁸⁹]|\(?[\da-z*]{1,2}\))|(\p{Ll})|(\p{Lu})|(["'“‘„«»—–-])|(\d))/u;
const ENDINGS = /(?:(\p{L}[-¬⸗=])|(\p{Ll})|([,;/])|(\p{Lu})|(\d)|(:)|([.!?]["'”’»)]?))$/u;

function kindOf(pattern: RegExp, text: string, kinds: number[]): number {
  const groups = pattern.exec(text);
  return groups ? kinds[groups.findIndex((group, i) => i > 0 && group !== undefined) - 1] : 5;
}

export function shapeOf(text: string): TextShape {
  const [lower, upper] = [text.toLowerCase(), text.toUpperCase()];
  let [spaces, digits, small, capitals] = [0, 0, 0, 0];
  // ß grows when it is raised, after which the two copies no longer line up.
  const raised = upper.length === text.length ? upper : text.replaceAll("ß", "s").toUpperCase();
  for (let i = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    if (code === 32) spaces++;
    else if (code >= 48 && code <= 57) digits++;
    else if (lower.charCodeAt(i) !== code) capitals++;
    else if (raised.charCodeAt(i) !== code) small++;
  }
  const signs = Math.max(1, text.length - spaces);
  return {
    length: text.length,
    words: text ? spaces + 1 : 0,
    digits: digits / signs,
    letters: (small + capitals) / signs,
    capitals: capitals / Math.max(1, small + capitals),
    opening: kindOf(OPENINGS, text.slice(0, 5), [4, 0, 1, 2, 3]),
    ending: kindOf(ENDINGS, text.slice(-2), [0, 1, 2, 3, 4, 6, 7]),
  };
}

export const isDots = (text: string): boolean => /^[.·…]+$/.test(text);
