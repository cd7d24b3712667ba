import { setTimeout as pause } from 'node:timers/promises';
import { log } from './log';

/** Background work that repeats until stopped, and outlives its failures. */
export class Loop {
  private readonly stopping = new AbortController();
  private running: Promise<void> | undefined;

  /** `step` may return true to say that more work is waiting, which skips the pause. */
  constructor(
    private readonly name: string,
    private readonly pauseMs: number,
    private readonly step: () => Promise<unknown>,
  ) {}

  start(): void {
    this.running ??= this.repeat();
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async repeat(): Promise<void> {
    const { signal } = this.stopping;
    let failing = false;
    while (!signal.aborted) {
      try {
        const more = await this.step();
        if (failing) log.info(`${this.name} works again`);
        failing = false;
        if (more === true) continue;
      } catch (err) {
        if (!failing) log.warn({ err }, `${this.name} failed and will keep trying`);
        failing = true;
      }
      await pause(this.pauseMs, undefined, { signal }).catch(() => undefined);
    }
  }
}
