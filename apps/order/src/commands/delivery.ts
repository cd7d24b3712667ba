import {
  COMMAND_REFERENCES,
  type DomainEvent,
  isRefusal,
  ORDERS_TOPIC,
  problemOf,
  type Refusal,
  refuse,
} from '@railseat/contracts';
import { DEFAULT_BODY_LIMIT_BYTES, validated } from '@railseat/http';
import { headerOf, type IncomingMessage, SEALED_HEADER } from '@railseat/kafka';
import { isUtf8 } from 'node:buffer';
import type { Sealer } from '../messaging/sealer';
import { digestOf, isOrderId, orderIdOf, orderIdOfRefund } from '../orders/order-id';
import { type CommandKind, COMMANDS } from './commands';

type References = Partial<Record<(typeof COMMAND_REFERENCES)[number], string>>;

const MAX_REFERENCE_LENGTH = 600;

/** One message of a command topic, read and validated. */
export class Delivery {
  readonly command: object | Refusal;
  /** The same on a redelivery, and another when the command is sent anew. */
  readonly messageId: string;
  private readonly references: References = {};

  constructor(
    readonly kind: CommandKind,
    readonly message: IncomingMessage,
    partition: number,
    private readonly sealer: Sealer,
  ) {
    this.messageId = digestOf(kind.topic.name, partition, message.offset, message.timestamp);
    const read = this.readJson();
    this.command = isRefusal(read) ? read : validated(kind.type, read.json);
    for (const name of COMMAND_REFERENCES) {
      const value = (read.json as Record<string, unknown> | null | undefined)?.[name];
      if (typeof value === 'string' && value.length <= MAX_REFERENCE_LENGTH) {
        this.references[name] = value;
      }
    }
  }

  /** The same for every message with this idempotency key, if the command has one. */
  get keyId(): string | undefined {
    const { customerId, orderId, idempotencyKey } = this.references;
    if (isRefusal(this.command) || idempotencyKey === undefined) return undefined;
    return digestOf(this.kind.topic.name, customerId, orderId, idempotencyKey);
  }

  /** The id of the order that it is about, or would create. */
  get subject(): string {
    const { orderId, refundId, customerId, idempotencyKey } = this.references;
    const id =
      orderId ??
      (refundId && orderIdOfRefund(refundId)) ??
      (customerId && idempotencyKey && orderIdOf(customerId, idempotencyKey, 0));
    return id && isOrderId(id) ? id : this.messageId;
  }

  /** Of a valid command, in whatever order its fields were sent. */
  get fingerprint(): string {
    const sorted = (_: string, value: unknown): unknown =>
      typeof value === 'object' && value !== null
        ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
        : value;
    return this.sealer.sign(JSON.stringify(this.command, sorted));
  }

  /** Also true of an order that was sent to the wrong topic. */
  get isPrivate(): boolean {
    const { value } = this.message;
    return this.kind === COMMANDS.create || /passenger|document/i.test(value?.toString() ?? '');
  }

  refusalEvent(verdictId: string, refusal: Refusal): DomainEvent {
    const type = 'command.refused';
    const { type: urn, title, ...problem } = problemOf(refusal);
    const payload = { ...this.references, ...problem, command: this.kind.topic.name };
    return { id: `${verdictId}.${type}`, topic: ORDERS_TOPIC, key: this.subject, type, payload };
  }

  private readJson(): { json: unknown } | Refusal {
    const { value } = this.message;
    if (value && value.length > DEFAULT_BODY_LIMIT_BYTES) {
      return refuse('too-large', `A command may have ${DEFAULT_BODY_LIMIT_BYTES} bytes`);
    }
    const bytes = headerOf(this.message, SEALED_HEADER) ? this.sealer.open(value) : value;
    // The parser's own message would quote the value.
    const unreadable = refuse('bad-request', 'The value is not JSON in UTF-8');
    if (!bytes || !isUtf8(bytes)) return unreadable;
    try {
      return { json: JSON.parse(bytes.toString()) };
    } catch {
      return unreadable;
    }
  }
}
