import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { isRefusal, problemOf, type QueuedOrderView, type Refusal } from '@railseat/contracts';
import { registerHealthCheck, Unavailable } from '@railseat/runtime';
import { Sealer } from '../messaging/sealer';
import { finalAnswerOf, type Verdict, Verdicts } from '../messaging/verdicts';
import { NO_SUCH_ORDER, OrderDesk } from '../orders/order-desk';
import { digestOf } from '../orders/order-id';
import { OrderPlacer, type Placement, type PreparedOrder } from '../orders/order-placer';
import { type QueuedOrder, QueueLine } from './queue-line';

type Submission =
  | { readonly queued: { body: QueuedOrderView; replayed: boolean }; readonly direct?: never }
  | { readonly direct: Placement; readonly queued?: never };

/** A key that has been refused this often is served directly, which spares looking each one up. */
const MAX_TRIES_OF_A_KEY = 10;

/** Orders that are accepted now and served in their turn. Accepting one writes nothing to MySQL. */
@Injectable()
export class OrderQueue implements OnApplicationBootstrap, OnModuleDestroy {
  constructor(
    private readonly line: QueueLine,
    private readonly placer: OrderPlacer,
    private readonly desk: OrderDesk,
    private readonly verdicts: Verdicts,
    private readonly sealer: Sealer,
  ) {}

  onApplicationBootstrap(): void {
    const probe = (): Promise<void> =>
      this.line.isOpen && this.line.isServed
        ? Promise.resolve()
        : Promise.reject(new Unavailable('Kafka'));
    registerHealthCheck({ name: 'kafka', essential: false, probe });
    this.line.start(async (queued) => {
      if (!(await this.verdicts.find(queued.id))) await this.decide(queued);
    });
  }

  onModuleDestroy(): Promise<void> {
    return this.line.stopServing();
  }

  /** Queues the order, or serves it directly if Kafka is down or the key is used up. */
  async submit(order: PreparedOrder): Promise<Submission> {
    const { customerId, fingerprint } = order.hold;
    // A refusal does not use a key up, so the next try with it is a request of its own.
    for (let tries = 0; tries < MAX_TRIES_OF_A_KEY && this.line.isOpen; tries++) {
      const id = this.signed(customerId, digestOf(order.key, fingerprint, tries));
      const [verdict, earlier] = await Promise.all([
        this.verdicts.find(id),
        this.placer.earlierAnswer(order),
      ]);
      if (verdict?.refusal) continue;
      if (!verdict) return earlier ? { direct: earlier } : this.enqueue(id, order);
      return { queued: { body: await this.viewOf(customerId, id, verdict), replayed: true } };
    }
    return { direct: await this.placer.place(order) };
  }

  async show(customerId: string, id: string): Promise<QueuedOrderView | Refusal> {
    if (id !== this.signed(customerId, id.split('-', 1).join())) return NO_SUCH_ORDER;
    return this.viewOf(customerId, id, await this.verdicts.find(id));
  }

  private async enqueue(id: string, order: PreparedOrder): Promise<Submission> {
    const queued = { id, order, queuedAtMs: Date.now() };
    // With a verdict, a copy that did reach Kafka cannot later sell what is refused here.
    if (!(await this.line.join(queued))) return { direct: await this.decide(queued) };
    return { queued: { body: { id, status: 'queued' }, replayed: false } };
  }

  private async decide({ id, order, queuedAtMs }: QueuedOrder): Promise<Placement> {
    const answer = await finalAnswerOf(this.placer.placeInTime(order, queuedAtMs));
    const verdict = isRefusal(answer) ? { refusal: answer } : { orderId: answer.body.id };
    await this.verdicts.record(id, verdict);
    return answer;
  }

  private async viewOf(
    customerId: string,
    id: string,
    { refusal, orderId }: Verdict = {},
  ): Promise<QueuedOrderView> {
    const order = refusal ?? (orderId && (await this.desk.show(customerId, orderId)));
    if (!order) return { id, status: 'queued' };
    if (!isRefusal(order)) return { id, status: 'placed', orderId, order };
    return { id, status: 'refused', problem: problemOf(order) as QueuedOrderView['problem'] };
  }

  /** The id shows whose request it is, since nothing is stored of one that waits. */
  private signed(customerId: string, digest: string): string {
    return `${digest}-${this.sealer.sign(JSON.stringify([customerId, digest]))}`;
  }
}
