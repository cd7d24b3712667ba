import { createRequire } from 'node:module';

/** kafkajs is no longer maintained, so its internals stay as they are. Specs check what is used. */
export const requireInternal = (path: string): unknown =>
  createRequire(__filename)(`kafkajs/src/${path}`);
