import { ClientAddresses } from './client-address';

const addresses = new ClientAddresses({
  RAILSEAT_TRUSTED_PROXIES: '10.0.0.0/8, ::1',
  RAILSEAT_RATE_EXEMPT_ADDRESSES: '192.0.2.128/25',
});
const networkOf = (remoteAddress: string, forwarded?: string) =>
  addresses.networkOf({
    socket: { remoteAddress },
    headers: { 'x-forwarded-for': forwarded },
  } as any);

test.each([
  ['a stranger is not believed', '192.0.2.1', '198.51.100.7', '192.0.2.1'],
  ['a proxy is', '10.0.0.1', '198.51.100.7', '198.51.100.7'],
  ['so is a chain of them', '::1', '198.51.100.7, 10.1.1.1', '198.51.100.7'],
  ["the client's own entry is not", '10.0.0.1', '192.0.2.200, 198.51.100.7', '198.51.100.7'],
  ['nonsense counts against the proxy', '10.0.0.1', 'unknown', '10.0.0.1'],
  ['IPv4 on an IPv6 socket is IPv4', '::ffff:192.0.2.1', undefined, '192.0.2.1'],
  ['an exempt client behind a proxy is exempt', '10.0.0.1', '192.0.2.200', undefined],
])('%s', (_, peer, forwarded, expected) => {
  expect(networkOf(peer, forwarded)).toBe(expected);
});

test('IPv6 addresses count by their /56', () => {
  expect(networkOf('2001:db8:0:1ff::9')).toBe(networkOf('2001:DB8:0:100:1::'));
  expect(networkOf('2001:db8:0:200::9')).not.toBe(networkOf('2001:db8:0:100::9'));
});

test('a range that is none names its setting', () => {
  expect(() => new ClientAddresses({ RAILSEAT_TRUSTED_PROXIES: 'nginx' })).toThrow(
    /RAILSEAT_TRUSTED_PROXIES.*nginx/,
  );
});
