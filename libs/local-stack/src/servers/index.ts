import type { Progress } from '../install/cache';
import { findKafka } from './kafka';
import { findMysql } from './mysql';
import { findRedis } from './redis';
import type { Server } from './server';

export const SERVERS = ['mysql', 'redis', 'kafka'] as const;
export type ServerName = (typeof SERVERS)[number];

const FINDERS = { mysql: findMysql, redis: findRedis, kafka: findKafka };

/** Finds or installs servers, in turn, since installs share one package cache. */
export async function findServers(
  names: readonly ServerName[] = SERVERS,
  progress: Progress = {},
): Promise<Map<ServerName, Server>> {
  const found = new Map<ServerName, Server>();
  for (const name of names) found.set(name, await FINDERS[name](progress));
  return found;
}
