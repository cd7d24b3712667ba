import 'reflect-metadata';

export * from './access';
export * from './admission/rate-limits';
export * from './audit.controller';
export * from './fields';
export * from './idempotency';
export * from './openapi';
export * from './problems';
export * from './serve';
export * from './service.module';
export * from './shortcut';
export * from './tokens';
export * from './validation';
