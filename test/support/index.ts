export { afterFile, tempFolder } from './cleanup';
export { railseat } from './cli';
export { eventually } from './eventually';
export { ADMIN, type Answer, type CallOptions, HttpClient, PAYMENTS } from './http-client';
export { startServers, startStack, TestStack } from './stack';
