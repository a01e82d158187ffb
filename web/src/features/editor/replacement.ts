/** The one change that turns a text into another. Texts with little in common are replaced whole. */
export function replacement(old: string, next: string) {
  const shorter = Math.min(old.length, next.length);
  let start = 0;
  while (start < shorter && old[start] === next[start]) start++;
  let end = 0;
  while (end < shorter - start && old.at(-1 - end) === next.at(-1 - end)) end++;
  if (start + end < shorter / 2) return { from: 0, to: old.length, insert: next };
  return { from: start, to: old.length - end, insert: next.slice(start, next.length - end) };
}
