import { setTimeout as delay } from 'node:timers/promises';
import { eventually } from '../../support';
import type { Link, Trap } from '../rig/network';
import type { Round } from '../round';
import type { Fault } from '../trial';
import { CLAIM } from './redis';
import { activeRelay } from './relays';

/** Longer than the deadline of an RPC, and than the relay's lease. */
const FREEZE_MS = 6000;

/** The transactions of each operation, by who makes them and by a statement that marks them. */
export const COMMITS = {
  order: [
    ['ticket', /INSERT INTO holds .*'order', 'held'/s],
    ['order', /'order\.created'/],
  ],
  payment: [
    ['order', /INSERT INTO payments .*'received'/s],
    ['ticket', /'order', 'confirmed', 2,/],
    ['order', /'order\.paid'/],
  ],
  change: [
    ['ticket', /'change', 'held', 1,/],
    ['order', /kind\W+change\W+version\W+1,/],
    ['ticket', /'change', 'confirmed', 2,/],
    ['order', /'order\.changed', '[^']*reason\W+change\W/],
  ],
  refund: [
    ['ticket', /reason\W+refund/],
    ['order', /INSERT INTO refunds .*'refund',/s],
  ],
} as const;

type Commits = readonly (readonly [service: string, mark: RegExp])[];

/** Just before each commit, and just after it. */
export function trapsAround(commits: Commits): Trap[] {
  return commits.flatMap(([service, after]) =>
    (['request', 'reply'] as const).map((lose) => ({
      route: 'mysql' as const,
      owner: new RegExp(`^${service}`),
      after,
      request: /COMMIT$/,
      lose,
    })),
  );
}

async function killOwner({ rig }: Round, link: Link) {
  await rig.part(link.owner).kill();
  link.cut();
  await rig.part(link.owner).start();
}

function deathAtEach(operation: string, traps: Trap[]): Fault {
  return {
    what: `\`kill -9\` at each of the ${traps.length} steps of ${operation}`,
    async strike(round) {
      for (const trap of traps) await killOwner(round, await round.rig.network.catch(trap));
    },
  };
}

function killed(service: 'ticket' | 'order' | 'relay'): Fault {
  return {
    what: `\`kill -9\` of every \`${service}\``,
    async strike(round) {
      const parts = round.rig.copiesOf(service).map((name) => round.rig.part(name));
      await Promise.all(parts.map((part) => part.kill()));
      for (const { name } of parts)
        await expect(round.rig.http(name).get('/health/live')).rejects.toThrow();
      await Promise.all(parts.map((part) => part.start()));
    },
  };
}

async function freeze({ rig }: Round, name: string) {
  rig.part(name).pause();
  const answer = rig
    .http(name)
    .get('/health/live')
    .catch(() => 'failed');
  expect(await Promise.race([answer, delay(FREEZE_MS, 'silent')])).toBe('silent');
  rig.part(name).resume();
}

function frozenInTransaction(service: 'ticket' | 'order', mark: RegExp): Fault {
  return {
    what: `SIGSTOP of one \`${service}\` for 6 s, while it holds row locks`,
    async strike(round) {
      const { rig } = round;
      let frozen: string | undefined;
      const stop = rig.network.listen((link, request) => {
        if (frozen || !link.owner.startsWith(service) || !mark.test(request.toString())) return;
        frozen = link.owner;
        rig.part(frozen).pause();
      });
      await eventually(() => frozen !== undefined).finally(stop);
      await freeze(round, frozen!);
    },
  };
}

export const PROCESS_FAULTS = {
  'ticket-killed': killed('ticket'),
  'order-killed': killed('order'),
  'relay-killed': killed('relay'),
  'ticket-frozen': frozenInTransaction('ticket', /INSERT INTO seat_pages/),
  'order-frozen': frozenInTransaction('order', /INSERT INTO payments/),
  'relay-frozen': {
    what: 'SIGSTOP of the active `relay` for 6 s',
    strike: async (round) => freeze(round, await activeRelay(round.rig)),
  },
  'death-in-order': deathAtEach('an order', [
    { ...CLAIM, lose: 'reply' },
    ...trapsAround(COMMITS.order),
  ]),
  'death-in-payment': deathAtEach('a payment', trapsAround(COMMITS.payment)),
  'death-in-change': deathAtEach('a change', trapsAround(COMMITS.change)),
  'death-in-refund': deathAtEach('a refund', trapsAround(COMMITS.refund)),

  'rpc-replies-lost': {
    what: 'The connection to `ticket` breaks after each kind of call',
    async strike({ rig }) {
      for (const request of [/holds\.create/, /holds\.decide/, /holds\.return/, /waitlist\.join/])
        (await rig.network.catch({ route: 'rpc', owner: /^ticket/, request, lose: 'reply' })).cut();
    },
  },

  'customers-give-up': {
    what: '`order` dies between a hold and its order, and nobody retries',
    async strike(round) {
      round.history.impatient = true;
      const [beforeCommit] = trapsAround([['order', /'order\.created'/]]);
      const isOrphaned = async () =>
        (await round.checkNow()).some(({ text }) => text.includes('has no order'));
      do await killOwner(round, await round.rig.network.catch(beforeCommit!));
      while (!(await isOrphaned()));
      round.history.impatient = false;
    },
  },
} satisfies Record<string, Fault>;
