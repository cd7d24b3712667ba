/** An instant as a UTC `datetime(3)` literal, for a batch to format once and use in many rows. */
export function datetimeOf(instantMs: number): string {
  return new Date(instantMs).toISOString().slice(0, -1);
}
