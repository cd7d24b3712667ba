import { join } from 'node:path';
import getPort, { clearLockedPorts } from 'get-port';
import { LOOPBACK } from './servers/server';
import { StackError } from './stack-error';
import { readJson, writePrivateJson } from './stack-file';

// Below the range that outgoing connections draw from, so that none takes a stopped part's port.
const FIRST_FREE_PORT = 10_000;
const BLOCK_SIZE = 100;
const BLOCKS = 220;
// A port is free only until it is bound, seconds later, so stacks that start together keep apart.
const OWN_BLOCK = FIRST_FREE_PORT + (process.pid % BLOCKS) * BLOCK_SIZE;
const MAX_PORT = 65_535;

/** The ports that clients expect, and the settings that move them. */
const USUAL_PORTS: Readonly<Record<string, { setting: string; port: number }>> = {
  ticket: { setting: 'RAILSEAT_TICKET_PORT', port: 3001 },
  order: { setting: 'RAILSEAT_ORDER_PORT', port: 3002 },
  relay: { setting: 'RAILSEAT_RELAY_PORT', port: 3003 },
  demo: { setting: 'RAILSEAT_DEMO_PORT', port: 3004 },
};

export type PortOf = (name: string) => number;

let handedOut = 0;

/** Goes round the block, so that a port that is handed out and not yet bound is not offered again. */
function* candidatesFor(saved: number | undefined): Generator<number> {
  if (saved) yield saved;
  for (let tried = 0; tried < BLOCK_SIZE; tried++) yield OWN_BLOCK + (handedOut++ % BLOCK_SIZE);
}

/** Gives each name a port: its usual one, else the one it had last time, else any that is free. */
export async function assignPorts(
  dir: string,
  names: readonly string[],
  usualPortSettings: NodeJS.ProcessEnv | undefined,
): Promise<PortOf> {
  const path = join(dir, 'ports.json');
  const saved = (readJson(path) ?? {}) as Record<string, number>;
  const ports = new Map<string, number>();
  // get-port would otherwise withhold the ports that this process had a moment ago.
  clearLockedPorts();

  for (const name of names) {
    const usual = USUAL_PORTS[name];
    if (!usualPortSettings || !usual) {
      const candidates = candidatesFor(saved[name]);
      ports.set(name, await getPort({ host: LOOPBACK, port: candidates }));
      continue;
    }
    const port = Number(usualPortSettings[usual.setting] || usual.port);
    if (!Number.isInteger(port) || port < 1 || port > MAX_PORT) {
      throw new StackError(`${usual.setting} must be a port number, from 1 to ${MAX_PORT}.`);
    }
    if ((await getPort({ host: LOOPBACK, port })) !== port) {
      throw new StackError(
        `Port ${port}, for ${name}, is in use. Stop what listens there, set ${usual.setting}, or pass --free-ports.`,
      );
    }
    ports.set(name, port);
  }
  writePrivateJson(path, Object.fromEntries(ports));
  return (name) => {
    const port = ports.get(name);
    if (port === undefined) throw new RangeError(`The stack has no port for ${name}`);
    return port;
  };
}
