export type { Progress } from './install/cache';
export { findProgram, PROGRAMS, type Program } from './install/programs';
export { LocalStack, type StackOptions } from './local-stack';
export type { Part } from './part';
export { findServers, SERVERS, type ServerName } from './servers';
export { serviceEntry, SERVICES, type ServiceName } from './services';
export { StackError } from './stack-error';
export { readStackFile, readStackSettings, type StackFile } from './stack-file';
export { DEFAULT_TOKEN_SECONDS, mintToken, type TokenRequest } from './token';
