import { closeSync, createReadStream, mkdirSync, openSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { startChild, type Child, type Command } from './child';

const ROTATE_AT_BYTES = 20 * 2 ** 20;
const TAIL_BYTES = 8000;

/** Where a child's output goes. The child writes it directly, at no cost to this process. */
export class LogFile {
  private runOffset = 0;

  constructor(readonly path: string) {}

  run(command: Command): Child {
    mkdirSync(dirname(this.path), { recursive: true, mode: 0o700 });
    if (this.size() > ROTATE_AT_BYTES) renameSync(this.path, `${this.path}.old`);
    this.runOffset = this.size();
    const fd = openSync(this.path, 'a', 0o600);
    try {
      return startChild(command, fd);
    } finally {
      closeSync(fd);
    }
  }

  /** What the latest run has written. */
  read(): Promise<string> {
    return text(createReadStream(this.path, { start: this.runOffset }));
  }

  /** The end of the latest run's output, to follow an error message. */
  async excerpt(): Promise<string> {
    const start = Math.max(this.runOffset, this.size() - TAIL_BYTES);
    const tail = await text(createReadStream(this.path, { start }));
    return `The end of ${this.path}:\n${tail.trimEnd()}`;
  }

  private size(): number {
    return statSync(this.path, { throwIfNoEntry: false })?.size ?? 0;
  }
}
