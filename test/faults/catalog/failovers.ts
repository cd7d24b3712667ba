import { eventually } from '../../support';
import { startCluster, startSentinelSet } from '../../support/redis-topologies';
import { PATIENCE_MS } from '../round';
import type { Fault } from '../trial';

function failover(what: string, start: typeof startCluster): Fault {
  return {
    what,
    async prepare(rig) {
      rig.topology = await start();
      await rig.restart(['ticket', 'order'], rig.topology.env);
    },
    async strike(round) {
      const topology = round.rig.topology!;
      const tag = `{${round.trains.at(-1)!.runId}}`;
      const master = await topology.masterOf(tag);
      const [replica] = await topology.replicasOf(master);
      await replica!.cutReplication();
      await master.admin.set(`${tag}:lost`, 'written');
      await round.progress();
      await master.part.kill();
      await round.progress();
      await eventually(async () => (await topology.masterOf(tag)) === replica, PATIENCE_MS);
      expect(await replica!.admin.get(`${tag}:lost`)).toBeNull();
    },
    async cleanUp(rig) {
      await rig.restart(['ticket', 'order']);
      await rig.topology?.stop();
      rig.topology = undefined;
    },
  };
}

export const FAILOVER_FAULTS = {
  'redis-sentinel-failover': failover(
    'Sentinel promotes a replica that lacks the latest writes',
    startSentinelSet,
  ),
  'redis-cluster-failover': failover(
    'A Cluster promotes a replica that lacks the latest writes',
    startCluster,
  ),
};
