import { hash } from 'node:crypto';

const ID_LENGTH = 24;
const ORDER_ID = new RegExp(`^[0-9a-f]{${ID_LENGTH}}$`);

export function digestOf(...parts: unknown[]): string {
  return hash('sha256', JSON.stringify(parts)).slice(0, ID_LENGTH);
}

/** Every retry of a key arrives at the same id. `attempt` rises past ids that were abandoned. */
export function orderIdOf(customerId: string, idempotencyKey: string, attempt: number): string {
  return digestOf(customerId, idempotencyKey, attempt);
}

export function isOrderId(text: string): boolean {
  return ORDER_ID.test(text);
}

/** A refund's id begins with that of its order. */
export function orderIdOfRefund(refundId: string): string {
  return refundId.slice(0, ID_LENGTH);
}
