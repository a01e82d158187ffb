/** Python has the same limit; checking here saves reading the file. */
const LARGEST_MIB = 16;

export async function readFile(file: File): Promise<string> {
  if (file.size > LARGEST_MIB * 2 ** 20) {
    throw new Error(`The file is larger than the limit of ${LARGEST_MIB} MiB.`);
  }
  return file.text();
}

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
