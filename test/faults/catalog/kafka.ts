import { setTimeout as delay } from 'node:timers/promises';
import type { Fault } from '../trial';
import { caughtUp, COMMAND_SERVERS, type Group, RECONCILERS, rewind } from './groups';

const OUTAGE_MS = 60_000;
const REBALANCES = 2;

function rewound(what: string, group: Group, thenDelete = false): Fault {
  return {
    what,
    async strike(round) {
      await rewind(round.rig, group, thenDelete);
      await round.progress();
      await caughtUp(round.rig, group);
    },
  };
}

export const KAFKA_FAULTS = {
  'kafka-down': {
    what: '`kill -9` of Kafka, for 60 s',
    async strike(round) {
      await round.rig.part('kafka').kill();
      await delay(OUTAGE_MS);
      await round.progress();
      expect((await round.checkNow()).map(({ promise }) => promise)).toContain('P8');
      await round.rig.part('kafka').start();
    },
  },

  'kafka-rebalances': {
    what: "A member joins each service's group, does nothing and leaves, twice",
    async strike(round) {
      const intrude = async ({ groupId, topics }: Group) => {
        const member = round.rig.topics.client.consumer({
          groupId,
          maxWaitTimeInMs: 200,
          heartbeatInterval: 500,
        });
        const joined = new Promise((resolve) => member.on(member.events.GROUP_JOIN, resolve));
        await member.connect();
        await member.subscribe({ topics });
        await member.run({ autoCommit: false, eachBatch: () => Promise.resolve() });
        await joined;
        await round.progress().finally(() => member.disconnect());
      };
      for (let count = 0; count < REBALANCES; count++)
        await Promise.all([RECONCILERS, COMMAND_SERVERS].map(intrude));
    },
  },

  'kafka-changes-replayed': rewound("The reconcilers' offsets are reset to the start", RECONCILERS),
  'kafka-commands-replayed': rewound(
    "The commands' offsets are reset to the start",
    COMMAND_SERVERS,
  ),
  'kafka-offsets-past-retention': rewound(
    "The reconcilers' offsets point at change events that Kafka has deleted",
    RECONCILERS,
    true,
  ),
} satisfies Record<string, Fault>;
