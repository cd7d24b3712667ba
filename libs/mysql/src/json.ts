/** A value's JSON for a text column. As bytes it is sent in hex, which beats escaping every quote. */
export function jsonOf(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}
