export const FORMATS = ["json", "txt", "md", "csv", "alto", "page", "hocr", "pdf", "iiif", "overlay", "mets"] as const;
export type Format = (typeof FORMATS)[number];
/** The overlay shows the search's working, which is not stored, so it can be drawn only while a page is read. METS describes a volume. */
export type StoredFormat = Exclude<Format, "overlay" | "mets">;

export const PROFILES = ["ndnp", "solr", "escriptorium"] as const;
export const ALTO_VERSIONS = ["4.4", "4.2", "3.1", "2.0"] as const;
export const UNITS = ["pixel", "inch1200"] as const;
export type Profile = (typeof PROFILES)[number];
export type AltoVersion = (typeof ALTO_VERSIONS)[number];
export type Units = (typeof UNITS)[number];

/** Plain data, as the user gave it. An option that is set wins over the profile. */
export interface OutputOptions {
  profile?: Profile;
  altoVersion?: AltoVersion;
  units?: Units;
  /** The resolution of pages that state none. */
  dpi?: number;
  /** Makes a small PDF, whose images are JPEG at no more than this resolution. */
  pdfDpi?: number;
  /** The URL under which the results will be served. */
  iiifBase?: string;
  /** Each canvas's URL, with {name}, {stem} and {page} to be filled in. */
  iiifCanvas?: string;
}

export interface Conventions {
  /** What to write when the user names no formats. */
  formats: Format[];
  altoVersion: AltoVersion;
  units: Units;
  /** Whether ALTO and PDF files take the source's name in place of its extension: 0001.tif gives 0001.xml. */
  shortNames: boolean;
  /** Whether each page gets an ALTO file of its own. */
  altoPerPage: boolean;
  /** Whether a hyphen that breaks a word moves out of it, into a HYP element. eScriptorium would drop it there. */
  altoHyphens: boolean;
  /** Whether ALTO names languages in three letters, and in the attribute of ALTO 2, where Open ONI looks. */
  altoBibliographic?: boolean;
  pdfDpi?: number;
  pdfGrey?: boolean;
  /** Whether each page gets a linearised PDF of its own, made afresh even from a PDF. */
  pdfPerPage?: boolean;
}

const PLAIN: Conventions = {
  formats: ["json", "txt"],
  altoVersion: "4.4",
  units: "pixel",
  shortNames: false,
  altoPerPage: false,
  altoHyphens: true,
};

const CONVENTIONS: Record<Profile, Conventions> = {
  ndnp: {
    ...PLAIN,
    formats: ["json", "alto", "pdf"],
    altoVersion: "3.1",
    units: "inch1200",
    shortNames: true,
    altoPerPage: true,
    altoBibliographic: true,
    pdfDpi: 150,
    pdfGrey: true,
    pdfPerPage: true,
  },
  solr: { ...PLAIN, formats: ["json", "alto"] },
  escriptorium: {
    ...PLAIN,
    formats: ["json", "alto"],
    altoVersion: "4.2",
    shortNames: true,
    altoPerPage: true,
    altoHyphens: false,
  },
};

export function conventions({ profile, altoVersion, units, pdfDpi }: OutputOptions): Conventions {
  const base = profile ? CONVENTIONS[profile] : PLAIN;
  return {
    ...base,
    altoVersion: altoVersion ?? base.altoVersion,
    units: units ?? base.units,
    pdfDpi: pdfDpi ?? base.pdfDpi,
  };
}

/** A comment near the end of each PDF that Galley writes, where one short read finds it. */
export const PDF_MARK = "%Searchable copy by Galley\n";

export const CONTENT_TYPES: Record<Format, string> = {
  json: "application/json",
  txt: "text/plain; charset=utf-8",
  md: "text/markdown; charset=utf-8",
  csv: "text/csv; charset=utf-8",
  alto: "application/xml",
  page: "application/xml",
  hocr: "application/xhtml+xml",
  pdf: "application/pdf",
  iiif: "application/ld+json",
  overlay: "image/png",
  mets: "application/xml",
};
