import { createTokenVerifier } from '@railseat/http';
import type { Service } from '@railseat/mysql';
import { readSettings, setting } from '@railseat/runtime';
import { attempt, type Examination, judge } from './finding';

const SECRETS = ['RAILSEAT_RPC_SECRET', 'RAILSEAT_DOCUMENT_SECRET', 'RAILSEAT_JWT_SECRET'];
const MIN_DISTINCT_CHARACTERS = 8;
const MAKE_ONE = 'Make one with `openssl rand -hex 32`.';

/** No finding shows a secret. */
export async function* examineSecrets(services: readonly Service[]): Examination {
  const mustHave = (name: string) => () => readSettings({ [name]: setting.secret() });
  yield await attempt('rpc', mustHave('rpcSecret'), 'set', MAKE_ONE);
  if (services.includes('order')) {
    yield await attempt('documents', mustHave('documentSecret'), 'set', MAKE_ONE);
  }
  yield await attempt('tokens', () => createTokenVerifier(), 'set');

  const values = SECRETS.map((name) => process.env[name]);
  const weak = SECRETS.filter((_, index) => {
    const value = values[index];
    if (!value) return false;
    const isShared = values.indexOf(value) !== values.lastIndexOf(value);
    return isShared || new Set(value).size < MIN_DISTINCT_CHARACTERS;
  });
  yield judge(
    'strength',
    `repetitive or used twice: ${weak.join(', ') || 'none'}`,
    weak.length === 0,
    ['warning', `${MAKE_ONE} Never change RAILSEAT_DOCUMENT_SECRET once there are orders.`],
  );
}
