import { assignPorts, type Command, LogFile, Part } from '@railseat/local-stack';
import { join } from 'node:path';
import { afterFile, tempFolder } from './cleanup';

export async function freePorts(count: number) {
  const names = Array.from({ length: count }, (_, index) => String(index));
  return names.map(await assignPorts(tempFolder(), names, undefined));
}

/** A program outside any stack, to stop, kill, pause and start again. It ends with the test file. */
export async function startProcess(name: string, command: Command, readyLine: string) {
  const log = new LogFile(join(tempFolder(), `${name}.log`));
  const closing = new AbortController();
  const part = new Part({
    name,
    log,
    command,
    closing: closing.signal,
    isReady: async () => (await log.read()).includes(readyLine),
    onReady: () => undefined,
    onDeath: () => undefined,
  });
  afterFile(() => {
    closing.abort();
    return part.kill();
  });
  await part.start();
  return part;
}
