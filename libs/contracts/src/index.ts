export * from './events';
export * from './imports';
export * from './money';
export * from './refusal';
