import { X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { z } from 'zod';
import { readSettings, setting, SettingsError } from './settings';

/** PEM texts. Without `ca`, a peer is checked against the authorities that Node trusts. */
export interface TlsFiles {
  readonly ca?: string;
  readonly cert?: string;
  readonly key?: string;
}

const file = z.string().transform((path, context) => {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    context.addIssue((error as Error).message);
    return '';
  }
});

/** `RAILSEAT_<PEER>_CA_FILE`, `_CERT_FILE`, `_KEY_FILE` and `_TLS`. Any of them turns TLS on. */
export function readTlsSettings(
  peer: 'mysql' | 'redis' | 'kafka' | 'rpc',
  env: NodeJS.ProcessEnv = process.env,
): TlsFiles | undefined {
  const read = <Value>(name: string, schema: z.ZodType<Value>): Value | undefined =>
    readSettings({ [peer + name]: schema.optional() }, env)[peer + name];
  const [ca, cert, key] = ['CaFile', 'CertFile', 'KeyFile'].map((name) => read(name, file));
  const hasFile = (ca ?? cert ?? key) !== undefined;
  if (!read('Tls', setting.flag()) && !hasFile) return undefined;

  const prefix = `RAILSEAT_${peer.toUpperCase()}`;
  const pair = `${prefix}_CERT_FILE and ${prefix}_KEY_FILE`;
  if ((cert === undefined) !== (key === undefined)) throw new SettingsError(`Set both ${pair}`);
  // Node passes over a CA that it cannot read, and then blames the peer.
  if (ca !== undefined) mustParse(`${prefix}_CA_FILE`, () => new X509Certificate(ca));
  mustParse(pair, () => createSecureContext({ cert, key }));
  return { ca, cert, key };
}

function mustParse(variables: string, parse: () => unknown): void {
  try {
    parse();
  } catch (error) {
    throw new SettingsError(`${variables}: not usable as PEM (${(error as Error).message})`);
  }
}
