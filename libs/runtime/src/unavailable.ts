/** A passing failure: overload, or a server that does not answer. The call may be repeated. */
export class Unavailable extends Error {}

/** For `promise.catch`: gives `fallback` after a passing failure, and lets bugs through. */
export function ifUnavailable<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (error instanceof Unavailable) return fallback;
    throw error;
  };
}
