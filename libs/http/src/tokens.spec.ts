import { createSigner } from 'fast-jwt';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Unavailable } from '@railseat/runtime';
import { createTokenVerifier } from './tokens';

const SECRET = 's'.repeat(32);

it('has no default secret, and refuses a short one', () => {
  expect(() => createTokenVerifier({})).toThrow('RAILSEAT_JWT_SECRET');
  expect(() => createTokenVerifier({ RAILSEAT_JWT_SECRET: 'short' })).toThrow(
    'RAILSEAT_JWT_SECRET',
  );
});

it('checks the issuer and the audience when they are set', async () => {
  const verify = createTokenVerifier({
    RAILSEAT_JWT_SECRET: SECRET,
    RAILSEAT_JWT_ISSUER: 'login',
    RAILSEAT_JWT_AUDIENCE: 'rail',
  });
  const sign = createSigner({ key: SECRET });
  const claims = { sub: 'a', scope: 'admin payments', iss: 'login', aud: ['rail', 'bus'] };
  expect(await verify(sign(claims))).toEqual({ id: 'a', scopes: ['admin', 'payments'] });
  expect(await verify(sign({ ...claims, iss: 'other' }))).toBeUndefined();
  expect(await verify(sign({ ...claims, aud: 'bus' }))).toBeUndefined();
});

it('takes keys from a JWKS URL, and tells a bad token from a key server that is down', async () => {
  const [ours, theirs] = [1, 2].map(() => generateKeyPairSync('ec', { namedCurve: 'P-256' }));
  const keys = [{ ...ours!.publicKey.export({ format: 'jwk' }), kid: 'one' }];
  let status = 200;
  const server = createServer((_, response) =>
    response.writeHead(status).end(JSON.stringify({ keys })),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const env = {
    RAILSEAT_JWKS_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}/keys`,
  };
  const signedBy = (pair: typeof ours, kid = 'one') =>
    createSigner({ key: pair!.privateKey.export({ format: 'pem', type: 'pkcs8' }), kid })({
      sub: 'a',
    });

  try {
    const verify = createTokenVerifier(env);
    expect(await verify(signedBy(ours))).toEqual({ id: 'a', scopes: [] });
    for (const token of [
      signedBy(theirs),
      signedBy(ours, 'two'),
      createSigner({ key: SECRET })({ sub: 'a' }),
    ]) {
      expect(await verify(token)).toBeUndefined();
    }
    status = 500;
    await expect(createTokenVerifier(env)(signedBy(ours))).rejects.toThrow(Unavailable);
  } finally {
    server.close();
    server.closeAllConnections();
  }
});
