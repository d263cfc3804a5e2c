/** FNV-1a over the word in lower case. */
export function wordHash(word: string): number {
  const lower = word.toLowerCase();
  let hash = 0x811c9dc5;
  for (let i = 0; i < lower.length; i++) hash = Math.imul(hash ^ lower.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

/** A set of words, stored as their sorted 32-bit hashes. */
export class Dictionary {
  private readonly hashes: Uint32Array;

  constructor(bytes: Uint8Array) {
    this.hashes = new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  }

  has(word: string): boolean {
    const wanted = wordHash(word);
    let low = 0;
    let high = this.hashes.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.hashes[middle] < wanted) low = middle + 1;
      else high = middle;
    }
    return this.hashes[low] === wanted;
  }
}
