export * from './coach';
export * from './layout';
export * from './stretch';
