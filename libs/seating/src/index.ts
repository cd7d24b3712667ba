export * from './availability';
export * from './choice';
export * from './coach';
export * from './layout';
export * from './occupancy';
export * from './seat-changes';
export * from './stretch';
export * from './wish';
