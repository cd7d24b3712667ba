export interface Finding {
  /** A `fault` stops railseat or breaks a guarantee. A `warning` is a risk that may be chosen. */
  readonly level: 'ok' | 'warning' | 'fault';
  readonly check: string;
  readonly detail: string;
}

export type Examination = AsyncIterable<Finding> | Iterable<Finding>;

/** Says what was seen and, unless that passed, what to change. */
export function judge(
  check: string,
  seen: string,
  passed: boolean,
  [level, advice]: readonly ['warning' | 'fault', string],
): Finding {
  return passed
    ? { level: 'ok', check, detail: seen }
    : { level, check, detail: `${seen}. ${advice}` };
}

export function judgeEncryption(encrypted: boolean, hosts: string[], advice: string): Finding {
  const staysHere = hosts.every((host) => /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(host));
  const seen = encrypted ? 'TLS' : `none${staysHere ? ', on loopback' : ''}`;
  return judge('encryption', seen, encrypted || staysHere, ['warning', advice]);
}

/** The finding of a step that throws when it fails. */
export async function attempt(
  check: string,
  step: () => unknown,
  seen: string,
  advice = '',
): Promise<Finding> {
  try {
    await step();
    return { level: 'ok', check, detail: seen };
  } catch (error) {
    return { level: 'fault', check, detail: `${reasonOf(error)}. ${advice}`.trim() };
  }
}

/** A host with two addresses fails with a list of errors, and no message of its own. */
export function reasonOf(error: unknown): string {
  const { message, errors = [] } = error as Error & { errors?: unknown[] };
  return (errors.length > 0 ? errors.map(reasonOf).join('; ') : message).replace(/\.$/, '');
}
