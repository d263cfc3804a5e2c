/** Gives out the ids of one XML file. */
export class Ids {
  private readonly used = new Set<string>();

  /** The id that a supplied layout gave, unless XML forbids it or an earlier element of the file has it. */
  take(supplied: string | undefined, own: string): string {
    if (!supplied) return own;
    const valid = supplied.replace(/[^\p{L}\d._-]/gu, "_").replace(/^(?![\p{L}_])/u, "_");
    const id = this.used.has(valid) ? own : valid;
    this.used.add(id);
    return id;
  }
}
