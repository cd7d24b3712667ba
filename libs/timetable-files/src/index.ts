export * from './limits';
export * from './options';
export type * from './reading';
export { readTimetableFile } from './read-file';
