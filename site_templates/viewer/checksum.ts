const REMAINDERS = Uint32Array.from({ length: 256 }, (_, byte) => {
  let rest = byte;
  for (let bit = 0; bit < 8; bit++) rest = (rest >>> 1) ^ (rest & 1 ? 0xedb88320 : 0);
  return rest;
});
const encoder = new TextEncoder();

/** CRC-32 of the text in UTF-8, as Python's zlib has it. */
export function checksum(text: string): number {
  return ~encoder.encode(text).reduce((sum, byte) => REMAINDERS[(sum ^ byte) & 255] ^ (sum >>> 8), -1) >>> 0;
}
