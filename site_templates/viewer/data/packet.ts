/** Reads what generator/page/packet.py writes. */

export interface Packet<Head> {
  head: Head;
  arrays: Int32Array[];
}

function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export async function inflate(base64: string): Promise<Uint8Array> {
  const stream = new Blob([fromBase64(base64)]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

function addPlane(array: Int32Array, plane: Uint8Array, shift: number): void {
  for (let i = 0; i < array.length; i++) array[i] |= plane[i] << shift;
}

export async function unpack<Head>(base64: string): Promise<Packet<Head>> {
  const bytes = await inflate(base64);
  let at = 4 + new DataView(bytes.buffer).getUint32(0, true);
  const [head, shapes]: [Head, number[][]] = JSON.parse(new TextDecoder().decode(bytes.subarray(4, at)));
  const arrays = shapes.map(([length, width]) => {
    const array = new Int32Array(length);
    for (let plane = 0; plane < width; plane++, at += length) {
      if (plane) addPlane(array, bytes.subarray(at, at + length), 8 * plane);
      else array.set(bytes.subarray(at, at + length));
    }
    return array;
  });
  return { head, arrays };
}

export function hasBlock(name: string): boolean {
  return document.getElementById(`data-${name}`) !== null;
}

/** `somsite watch` serves a page before its search index is ready, so a missing block is fetched. */
export async function readBlock<Head>(name: string): Promise<Packet<Head>> {
  const own = document.getElementById(`data-${name}`)?.textContent;
  return unpack(own ?? (await window.somsiteLive?.fetchIndex())?.[name] ?? "");
}

/** Where each run starts, given the runs' lengths; the last entry is the total. */
export function offsets(lengths: Int32Array): Int32Array {
  const starts = new Int32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) starts[i + 1] = starts[i] + lengths[i];
  return starts;
}
