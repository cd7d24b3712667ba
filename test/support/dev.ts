import { execa } from 'execa';
import { afterFile } from './cleanup';

export interface RunningDev {
  dir: string;
  ticketUrl: string;
  orderUrl: string;
  operatorUrl: string;
}

/** Runs `dev` from the given `railseat` command until the test file ends. */
export async function runDev(bin: string, dir: string, ...flags: string[]): Promise<RunningDev> {
  const child = execa(bin, ['dev', '--dir', dir, '--free-ports', '--json', ...flags]);
  afterFile(() => child.kill('SIGTERM') && child);
  let output = '';
  const ready = new Promise<RunningDev>((resolve) => {
    child.stdout.on('data', (chunk) => {
      output += String(chunk);
      if (output.endsWith('\n}\n')) resolve(JSON.parse(output));
    });
  });
  return Promise.race([ready, child.then(() => ready)]);
}
