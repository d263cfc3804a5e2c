import { hash } from "node:crypto";

/** Words in a slot: 64 bits of the name's digest, and 32 of its owner's. */
const SLOT = 3;

/**
 * Remembers who claimed each name in 12 bytes, where a Map of the strings would take 300. Two names of ten million
 * share a digest with a chance of 3 in a million, and the worst that follows is a needless refusal.
 */
export class Claims {
  private slots = new Int32Array(1024 * SLOT);
  private used = 0;

  claim(name: string, owner: string): "new" | "repeated" | "taken" {
    const digest = hash("sha1", name);
    // Zero marks an empty slot.
    const [high, low, ownerWord] = [word(digest, 0) | 1, word(digest, 1), word(hash("sha1", owner), 0)];
    const at = this.find(high, low);
    if (this.slots[at]) return this.slots[at + 2] === ownerWord ? "repeated" : "taken";
    this.slots.set([high, low, ownerWord], at);
    if (++this.used * SLOT > this.slots.length * 0.75) this.grow();
    return "new";
  }

  private find(high: number, low: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT - 1;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      const at = slot * SLOT;
      if (!slots[at] || (slots[at] === high && slots[at + 1] === low)) return at;
    }
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at]) this.slots.set(old.subarray(at, at + SLOT), this.find(old[at], old[at + 1]));
    }
  }
}

function word(hex: string, index: number): number {
  return Number.parseInt(hex.slice(8 * index, 8 * index + 8), 16) | 0;
}
