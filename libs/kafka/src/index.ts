export { BatchConsumer, type Subscription } from './batch-consumer';
export * from './change-event';
export * from './cloud-event';
export { KafkaCluster } from './kafka-cluster';
export type * from './message';
export { OrderedProducer } from './ordered-producer';
export { isWorthLogging } from './retry';
export * from './settings';
export * from './topics';
