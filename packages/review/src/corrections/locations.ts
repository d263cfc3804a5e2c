import type { Store } from "@galley/storage";
import { inFolder, isSourceFault, lastSegment, STATE_FOLDER } from "@galley/storage";

const FOLDER = `${STATE_FOLDER}/corrections`;
const STORED_FILE = new RegExp(`^(.*/)?${FOLDER}/(?:([^/]+\\.json)|saves/([^/]+\\.json)/[^/]+\\.json)$`, "s");

/** Below the result's own folder, so that they are found whichever folder above it a command is given. */
export function correctionsLocation(resultUri: string): { head: string; saves: string } {
  const file = lastSegment(resultUri);
  const folder = resultUri.slice(0, -file.length);
  return { head: inFolder(folder, `${FOLDER}/${file}`), saves: inFolder(folder, `${FOLDER}/saves/${file}`) };
}

/** The path of the result whose corrections include the file at this path, if any do. */
export function correctedPath(path: string): string | undefined {
  const [found, folder = "", head, saved] = STORED_FILE.exec(path) ?? [];
  return found && folder + (head ?? saved);
}

export function readHeadText(store: Store, resultUri: string): Promise<Buffer | undefined> {
  return store.read(correctionsLocation(resultUri).head).catch((error) => {
    // Nothing can lie under a name that is too long for the store.
    if (isSourceFault(error) && error.code === "bad-name") return undefined;
    throw error;
  });
}
