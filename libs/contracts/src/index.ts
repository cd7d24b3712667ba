export * from './audit';
export * from './events';
export * from './holds';
export * from './imports';
export * from './money';
export * from './orders';
export * from './refusal';
export * from './search';
