import { inflateRawSync } from "node:zlib";

/** A zip's files as `{name: bytes}`. It serves for zips whose entries state their own size, as Grantmap's do. */
export function unzip(zip) {
  const files = {};
  for (let at = 0; zip.readUInt32LE(at) === 0x04034b50; ) {
    const nameEnd = at + 30 + zip.readUInt16LE(at + 26);
    const start = nameEnd + zip.readUInt16LE(at + 28);
    const bytes = zip.subarray(start, start + zip.readUInt32LE(at + 18));
    files[zip.toString("utf8", at + 30, nameEnd)] = zip.readUInt16LE(at + 8) === 0 ? bytes : inflateRawSync(bytes);
    at = start + bytes.length;
  }
  return files;
}
