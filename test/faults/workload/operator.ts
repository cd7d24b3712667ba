import { setTimeout as delay } from 'node:timers/promises';
import { ADMIN } from '../../support';
import type { Dice } from './dice';
import type { History } from './history';
import type { Scene } from './visit';

const MAX_PAUSE_MS = 1000;

/** Blocks one seat after another on the scene's first train, which moves its passengers. */
export async function operate(actor: string, history: History, dice: Dice, scene: Scene) {
  const { runId } = scene.trains[0]!;
  let count = 0;
  const act = (operation: 'block' | 'unblock', fields: object) =>
    history.call({
      ...ADMIN,
      operation,
      actor,
      method: 'POST',
      path: `/v1/admin/actions/${operation}`,
      key: `${actor}-${++count}`,
      body: { runId, coach: '2', ...fields },
    });
  const pause = () => delay(scene.leaving ? 0 : dice.below(MAX_PAUSE_MS));
  while (!scene.leaving) {
    await act('block', { seats: [dice.pick(['1A', '1B', '1C', '1D', '1F'])], whenSold: 'move' });
    await pause();
    await act('unblock', {});
    await pause();
  }
  // A restore may have brought a block back.
  await act('unblock', {});
}
