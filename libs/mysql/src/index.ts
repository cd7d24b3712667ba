export * from './data-source';
export * from './database';
export * from './database.module';
export * from './datetime';
export * from './errors';
export * from './outbox';
export * from './session';
