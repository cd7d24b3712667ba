import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { readJson, writePrivateJson } from './stack-file';

const SECRET_BYTES = 24;

export type Secrets = Readonly<Record<'mysql' | 'redis' | 'jwt' | 'rpc' | 'document', string>>;

/** Made at the first start. They are hexadecimal, so they need no quoting in a URL or in SQL. */
export function loadSecrets(dir: string): Secrets {
  const path = join(dir, 'secrets.json');
  const saved = readJson(path) as Secrets | undefined;
  if (saved) return saved;
  const make = (): string => randomBytes(SECRET_BYTES).toString('hex');
  const secrets = { mysql: make(), redis: make(), jwt: make(), rpc: make(), document: make() };
  writePrivateJson(path, secrets);
  return secrets;
}
