const EXTENSIONS = [
  "jpg",
  "jpeg",
  "jpe",
  "jfif",
  "png",
  "webp",
  "tif",
  "tiff",
  "btf",
  "tf8",
  "jp2",
  "jpx",
  "jpf",
  "j2k",
  "j2c",
  "pdf",
  "bmp",
  "dib",
  "gif",
  "pbm",
  "pgm",
  "ppm",
  "pnm",
];

/** Whether a listing should pick this name. The content, not the name, then picks the decoder. */
export function hasSourceExtension(name: string): boolean {
  const dot = name.lastIndexOf(".");
  return dot >= 0 && EXTENSIONS.includes(name.slice(dot + 1).toLowerCase());
}
