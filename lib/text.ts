/** Text that PostgreSQL accepts (no NUL, no lone surrogate), cut to `maxLength` with an ellipsis. */
export function storableText(text: string, maxLength: number): string {
  const cut = text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
  return cut.replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
}

/** Whether PostgreSQL would store the text as it is. */
export function isStorableText(text: string): boolean {
  return !/[\0\p{Surrogate}]/u.test(text);
}
