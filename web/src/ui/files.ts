/** Python has the same limit; checking here saves reading the file. */
export const LARGEST_MIB = 16;

export async function readFile(file: File): Promise<string> {
  if (file.size > LARGEST_MIB * 2 ** 20) {
    throw new Error(`The file is larger than the limit of ${LARGEST_MIB} MiB.`);
  }
  // Unlike `file.text()`, this honours a byte-order mark: PowerShell saves UTF-16.
  const reader = new FileReader();
  return new Promise((resolve, reject) => {
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}

export function download(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
