/** One version of a stored object. The revision is its size, and its ETag or its file's times and inode. */
export interface Stamp {
  bytes: number;
  revision: string;
  /** What a web server says of it. */
  type?: string;
  hasRanges?: boolean;
}

export interface StoredObject extends Stamp {
  uri: string;
  /** Set when the listing could name this file or folder but not look at it. */
  unreadable?: string;
}

/** A source as a file that an engine process can open. */
export interface LocalCopy extends Stamp {
  path: string;
  /** The web address that answered, after any redirects. */
  location?: string;
  release(): Promise<void>;
}

/**
 * Folders and buckets behind one face. A missing object gives undefined; a fault of one object throws
 * SourceFailure; a fault of the whole store throws ServiceError.
 */
export interface Store {
  /** Fails within seconds unless the folder can be listed. */
  check(folder: string): Promise<void>;
  /** @param known A revision that the caller has, which a web server may be able to confirm cheaply. */
  stat(uri: string, known?: string): Promise<Stamp | undefined>;
  /** With `lastBytes`, only the object's end. */
  read(uri: string, lastBytes?: number): Promise<Buffer | undefined>;
  /** Part of an object in a bucket or on the web. */
  range?(uri: string, start: number, length: number): Promise<Buffer | undefined>;
  localCopy(uri: string): Promise<LocalCopy | undefined>;
  /** Atomic: a reader sees the old object or the whole new one. */
  write(uri: string, body: Uint8Array | string, contentType: string): Promise<void>;
  /** The same from a file on this machine, in memory that does not grow with its size. */
  upload(uri: string, file: string, contentType: string): Promise<void>;
  remove(uri: string): Promise<void>;
  /** Every object below the folder, in no promised order. */
  list(folder: string): AsyncIterable<StoredObject>;
}

/** What can only be read: the web, and the members of packages. */
export type Sources = Pick<Store, "stat" | "read" | "range" | "localCopy">;
