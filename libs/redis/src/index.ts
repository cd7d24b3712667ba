export { connect, createClient, readInfo, type RedisClient } from './client';
export * from './redis-link';
export * from './redis.module';
export * from './settings';
