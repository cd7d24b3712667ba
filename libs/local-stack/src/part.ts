import { setTimeout as delay } from 'node:timers/promises';
import type { Child, Command } from './child';
import type { LogFile } from './log-file';
import { StackError } from './stack-error';

const READY_POLL_MS = 50;
const READY_TIMEOUT_MS = 120_000;
const STOP_TIMEOUT_MS = 15_000;

export interface PartPlan {
  readonly name: string;
  readonly log: LogFile;
  readonly command: Command;
  isReady(): Promise<boolean>;
  /** After this, the part cannot be started. */
  readonly closing: AbortSignal;
  onReady(): void;
  /** It was ready, and ended without being asked to. */
  onDeath(end: string): void;
}

/** One process of the stack. It keeps its ports and data from one start to the next. */
export class Part {
  private child: Child | undefined;
  private endExpected = false;
  private changedEnv: NodeJS.ProcessEnv = {};

  constructor(private readonly plan: PartPlan) {}

  get name(): string {
    return this.plan.name;
  }

  get log(): LogFile {
    return this.plan.log;
  }

  /** Undefined while it is down. */
  get pid(): number | undefined {
    return this.child?.pid;
  }

  /** Resolves when the part is ready. `env` changes its settings, from this start on. */
  async start(env: NodeJS.ProcessEnv = {}): Promise<void> {
    const { command, closing } = this.plan;
    closing.throwIfAborted();
    if (this.child) throw new Error(`${this.name} is already running`);
    this.changedEnv = { ...this.changedEnv, ...env };
    const child = this.log.run({ ...command, env: { ...command.env, ...this.changedEnv } });
    this.child = child;
    this.endExpected = false;
    let ready = false;
    void child.ended.then((end) => {
      this.child = undefined;
      if (ready && !this.endExpected) this.plan.onDeath(end);
    });

    const deadline = Date.now() + READY_TIMEOUT_MS;
    while (!(await this.plan.isReady()) || this.child !== child) {
      closing.throwIfAborted();
      if (this.child !== child) await this.failStart(`ended with ${await child.ended}`);
      if (Date.now() > deadline) {
        await this.kill();
        await this.failStart(`was not ready after ${READY_TIMEOUT_MS / 1000} s`);
      }
      await delay(READY_POLL_MS);
    }
    ready = true;
    this.plan.onReady();
  }

  /** Asks it to finish its work and end, and kills it if it takes too long. */
  async stop(): Promise<void> {
    const deadline = setTimeout(() => this.child?.signal('SIGKILL'), STOP_TIMEOUT_MS);
    await this.end('SIGTERM');
    clearTimeout(deadline);
  }

  /** Ends it as a crash would. */
  kill(): Promise<void> {
    return this.end('SIGKILL');
  }

  async restart(env?: NodeJS.ProcessEnv): Promise<void> {
    await this.stop();
    await this.start(env);
  }

  /** Freezes it with its connections open, as a hung server or a silent network would. */
  pause(): void {
    this.child?.signal('SIGSTOP');
  }

  resume(): void {
    this.child?.signal('SIGCONT');
  }

  private async end(signal: NodeJS.Signals): Promise<void> {
    this.endExpected = true;
    this.child?.signal(signal);
    this.resume();
    await this.child?.ended;
  }

  private async failStart(reason: string): Promise<never> {
    throw new StackError(`${this.name} did not start: it ${reason}. ${await this.log.excerpt()}`);
  }
}
