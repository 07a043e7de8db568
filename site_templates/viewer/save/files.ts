/** How a table becomes a file, and how a file reaches the reader. */

export type Field = string | number;

/** A spreadsheet would run a text that begins like a formula. A number that is not known stays empty. */
function field(value: Field): string {
  if (typeof value === "number") return Number.isFinite(value) ? `${value}` : "";
  const inert = /^(\s*[=+\-@＝＋－＠]|[\t\r\n])/.test(value) ? `'${value}` : value;
  return `"${inert.replaceAll('"', '""')}"`;
}

export const written = (flag: boolean) => (flag ? "True" : "False");

export function csvOf(rows: Field[][]): Blob {
  const lines = rows.map((row) => `${row.map(field).join(",")}\r\n`);
  // Excel reads UTF-8 only after a byte order mark.
  return new Blob(["\ufeff", lines.join("")], { type: "text/csv" });
}

export function download(extension: string, content: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = `${document.title.trim() || "map"}.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
