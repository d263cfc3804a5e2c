/** An upgrade may keep a copy of every output, and a line for each would bury the failures. */
const MOST_SHOWN = 20;

/** Shows the first notices as they come, and counts the rest. */
export class Notices {
  readonly shown: string[] = [];
  private count = 0;

  constructor(private readonly say: (message: string) => void) {}

  readonly add = (message: string): void => {
    if (++this.count > MOST_SHOWN) return;
    this.shown.push(message);
    this.say(`note: ${message}`);
  };

  /** A line for the summary, or nothing. */
  get rest(): string {
    const more = this.count - MOST_SHOWN;
    return more > 0
      ? `\n${more} more notes are not shown. Copies of replaced files are in _galley/kept beside them`
      : "";
  }
}
