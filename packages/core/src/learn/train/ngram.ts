import { wordHash } from "../../recognise/language/dictionary.ts";
import { type NgramNode, ngramSymbol, storeNgram } from "../../recognise/language/ngram.ts";

const ORDER = 6;
const DISCOUNT = 0.85;
/** The symbols that the lowest order shares its left-over probability among. */
const SYMBOLS = 200;

interface Node {
  symbol: number;
  /** Occurrences, and distinct symbols seen before it among the kept longer sequences. */
  count: number;
  weight: number;
  children: Map<number, Node> | undefined;
  suffix: Node | undefined;
  probability: number;
  index: number;
}

function newNode(symbol: number, suffix: Node | undefined): Node {
  return { symbol, count: 0, weight: 0, children: undefined, suffix, probability: 1 / SYMBOLS, index: 0 };
}

function childOf(node: Node, symbol: number): Node {
  node.children ??= new Map();
  let child = node.children.get(symbol);
  if (!child) {
    child = newNode(symbol, node.suffix ? childOf(node.suffix, symbol) : node);
    node.children.set(symbol, child);
  }
  return child;
}

function countSequences(text: string): Node[] {
  const root = newNode(0, undefined);
  let [context, depth] = [root, 0];
  for (const character of text) {
    const longest = childOf(context, ngramSymbol(character));
    for (let node: Node | undefined = longest; node; node = node.suffix) node.count++;
    context = ++depth < ORDER ? longest : (longest.suffix ?? root);
  }
  const nodes = [root];
  for (const node of nodes) nodes.push(...[...(node.children?.values() ?? [])].sort((a, b) => a.symbol - b.symbol));
  return nodes;
}

/** Learns an interpolated Kneser-Ney character model, keeping about `size` of the commonest sequences. */
export function trainNgram(text: string, size: number): Uint8Array {
  const all = countSequences(text);
  const least = Int32Array.from(all, (node) => node.count).sort()[all.length - size] ?? 0;
  const isKept = (node: Node): boolean => node.count > least || node.suffix === all[0] || node === all[0];
  // A sequence counts once for each longer one that is kept, and in full for the rest, which fall back on it.
  for (const node of all) node.weight = node.count;
  for (const node of all) if (node.suffix && isKept(node)) node.suffix.weight -= node.count - 1;

  const kept = all.filter(isKept);
  let nextChild = 1;
  const nodes = kept.map((node, index): NgramNode => {
    node.index = index;
    const children = [...(node.children?.values() ?? [])];
    const listed = children.filter(isKept);
    const total = children.reduce((sum, child) => sum + child.weight, 0);
    const leftOver = total > 0 ? 1 - listed.reduce((sum, child) => sum + child.weight - DISCOUNT, 0) / total : 1;
    for (const child of listed)
      child.probability = (child.weight - DISCOUNT) / total + leftOver * (child.suffix?.probability ?? 0);
    const firstChild = nextChild;
    nextChild += listed.length;
    const chance = index === 0 ? leftOver / SYMBOLS : node.probability;
    return { firstChild, suffix: node.suffix?.index ?? 0, symbol: node.symbol, chance, backoff: leftOver };
  });
  return storeNgram(nodes);
}

/** The words that a text holds at least `least` times. */
export function trainDictionary(text: string, least: number): Uint8Array {
  const counts = new Map<number, number>();
  for (const [word] of text.matchAll(/\p{L}+/gu)) counts.set(wordHash(word), (counts.get(wordHash(word)) ?? 0) + 1);
  const hashes = Uint32Array.from([...counts].filter(([, count]) => count >= least).map(([hash]) => hash));
  return new Uint8Array(hashes.sort().buffer);
}
