/** One word for a POSIX shell, whatever it holds. */
export const shellWord = (word: string): string =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** One word for a Windows batch file. No path there can hold a quote. */
export const batchWord = (word: string): string => `"${word.replaceAll('%', '%%')}"`;
