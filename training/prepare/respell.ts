/** Spellings for which there is no running text, made from texts in another spelling. */

/** Stems and words that had yat before 1918. */
const YAT_STEMS =
  `бѣг бѣд бѣж бѣл бѣс блѣд вѣд вѣж вѣк вѣн вѣр вѣст вѣт вѣч вѣш вѣщ гнѣв гнѣзд грѣх грѣш дѣв дѣд дѣл дѣт дѣй дѣя желѣз звѣзд звѣр
  зрѣ колѣн крѣп лѣв лѣз лѣн лѣс лѣт лѣч мѣн мѣр мѣс мѣт мѣч мѣш нѣж нѣмец нѣмц нѣскольк нѣкотор плѣн пѣв пѣс пѣт рѣд рѣз рѣк рѣч рѣш
  свѣж свѣт свѣч слѣд слѣп смѣ снѣг спѣ стрѣл стрѣт стрѣч стѣн сѣвер сѣд сѣл сѣн сѣст сосѣд тѣл тѣн тѣс хлѣб цвѣт цѣл цѣн цѣп ѣзд ѣзж ѣха
  имѣ видѣл видѣт хотѣл сидѣл умѣ ѣйш надѣ`.split(/\s+/);
const YAT_WORDS =
  `мнѣ тебѣ себѣ всѣ всѣх всѣм всѣми тѣ тѣх тѣм тѣми чѣм кѣм нѣт гдѣ здѣсь нынѣ послѣ кромѣ развѣ вездѣ двѣ обѣ онѣ вмѣстѣ
  вполнѣ болѣе менѣе далѣе скорѣе зачѣм затѣм совсѣм возлѣ подлѣ`.split(/\s+/);

const modern = (text: string): string => text.replace(/ѣ/g, "е");
const stems = new Map(YAT_STEMS.map((stem) => [modern(stem), stem]));
const anyStem = new RegExp([...stems.keys()].join("|"), "g");
const wholeWords = new Map(YAT_WORDS.map((word) => [modern(word), word]));
/** The locative and dative end in yat. */
const PREPOSITIONS = new Set("в на о об при к по".split(" "));

/** Russian roughly as it was printed before 1918: yat, the decimal i, the final hard sign and the old endings. */
export function oldRussian(text: string): string {
  let sincePreposition = 9;
  return text.replace(/[а-яё]+/giu, (given) => {
    const lower = given.toLowerCase().replace(/ё/g, "е");
    let word = wholeWords.get(lower) ?? lower.replace(anyStem, (stem) => stems.get(stem) ?? stem);
    if (sincePreposition < 2) word = word.replace(/(?<=..[^аеиоуыяюѣщшж])е$/, "ѣ");
    sincePreposition = PREPOSITIONS.has(lower) ? 0 : sincePreposition + 1;
    word = word
      .replace(/(?<=....)ого$/, "аго")
      .replace(/(?<=...[шщ])его$/, "аго")
      .replace(/(?<=.[нв]ы)е$/, word.length % 2 ? "я" : "е")
      .replace(/^(бе|ра)с(?=с)/, "$1з")
      .replace(/и(?=[аеийоуэюяѣ])/g, "і")
      .replace(/(?<=[бвгджзклмнпрстфхцчшщ])$/, "ъ");
    if (given.length > 1 && given === given.toUpperCase()) return word.toUpperCase();
    return given[0] === lower[0] ? word : word[0].toUpperCase() + word.slice(1);
  });
}

/** Greek with one accent and no breathings, and no accent on a word of one syllable. */
export function monotonic(text: string): string {
  return text
    .normalize("NFD")
    .replace(/[\u0313\u0314\u0345]/g, "")
    .replace(/[\u0300\u0342]/g, "\u0301")
    .replace(/[\p{L}\p{M}]+/gu, (word) =>
      word.match(/[αεηιουω][αεηιουω\p{M}]*/giu)?.length === 1 ? word.replace("\u0301", "") : word,
    )
    .normalize("NFC");
}

/** Latin as early printers set it: ligatures, v at the start of a word and u within, j after i, and contractions. */
export function earlyLatin(text: string): string {
  let count = 0;
  return text.replace(/\p{L}+/gu, (given) => {
    const word = given.replace(/ae/g, "æ").replace(/oe/g, "œ").replace(/ii/g, "ij").replace(/^et$/, "&");
    const set = word.replace(/(?<=.)v/g, "u").replace(/^u/, "v");
    if (++count % 5 !== 0) return set;
    return set
      .replace(/(?<=...)que$/, "qꝫ")
      .replace(/([aeou])[mn](?![aeiouæ])/, (_, vowel) => `${vowel}\u0303`.normalize());
  });
}
