export { afterFile, tempFolder } from './cleanup';
export { railseat } from './cli';
export { eventually } from './eventually';
export { ADMIN, type Answer, type CallOptions, HttpClient, PAYMENTS } from './http-client';
export { lineOf, openShop, rider, row, Shop, SHOP_CLOCK, TRAVEL_DATE } from './shop';
export { startServers, startStack, startWithoutKafka, TestStack } from './stack';
