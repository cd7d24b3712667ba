export { afterFile, tempFolder } from './cleanup';
export { railseat } from './cli';
export { eventually } from './eventually';
export { ADMIN, type Answer, type CallOptions, HttpClient, PAYMENTS } from './http-client';
export { lineOf, rider, row, Shop, SHOP_CLOCK, TRAVEL_DATE } from './shop';
export { startServers, startStack, TestStack } from './stack';
