import { existsSync } from 'node:fs';
import { cp, rename, rm } from 'node:fs/promises';
import type { Command } from '../child';

export const LOOPBACK = '127.0.0.1';

export interface ServerPlace {
  /** The server's own folder, which exists. */
  readonly folder: string;
  readonly port: number;
  /** Kafka's second port. */
  readonly controllerPort: number;
  readonly password: string;
}

/** A server whose programs have been found. */
export interface Server {
  /** What it logs once it takes requests. */
  readonly readyLine: string;
  /** Writes its settings, and its first data when it has none. */
  prepare(place: ServerPlace): Promise<Command>;
}

/** Copying a template is seconds quicker than initialising. An interrupted copy never counts. */
export async function seedData(template: string, data: string): Promise<void> {
  if (existsSync(data)) return;
  const draft = `${data}.draft`;
  await rm(draft, { recursive: true, force: true });
  await cp(template, draft, { recursive: true });
  await rename(draft, data);
}
