import { eventually } from '../../support';
import type { Rig } from '../rig/rig';
import { PATIENCE_MS } from '../round';

/** Waits until one of the copies is reading the binlog, and names it. */
export function activeRelay(rig: Rig, copies = rig.copiesOf('relay')) {
  return eventually(async () => {
    for (const copy of copies) if (await rig.metric(copy, 'railseat_relay_streaming')) return copy;
    throw new Error(`None of ${copies} is reading the binlog`);
  }, PATIENCE_MS);
}

export async function withRelaysDown(rig: Rig, work: () => Promise<unknown>) {
  const parts = rig.copiesOf('relay').map((name) => rig.part(name));
  await Promise.all(parts.map((part) => part.kill()));
  await work();
  await Promise.all(parts.map((part) => part.start()));
}
