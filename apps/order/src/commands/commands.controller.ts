import { Catch, Controller, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { Ctx, MessagePattern, Payload } from '@nestjs/microservices';
import type { OrderView, Refusal } from '@railseat/contracts';
import { type Idempotent, refusalOf } from '@railseat/http';
import { type Observable, of } from 'rxjs';
import { OrderDesk } from '../orders/order-desk';
import { OrderPlacer } from '../orders/order-placer';
import { Cashier } from '../payments/cashier';
import { Refunder } from '../refunds/refunder';
import {
  CancelOrderCommand,
  COMMANDS,
  CreateOrderCommand,
  PaymentCapturedCommand,
  RefundOrderCommand,
  RefundSettledCommand,
} from './commands';

export type CommandResult = Pick<Idempotent<object>, 'body'> | Refusal;

export interface CommandContext {
  readonly sentAtMs: number;
  readonly requestId: string;
}

/** Nest's own filter would hide whether a failure is a passing one. */
@Catch()
class RefusalFilter implements RpcExceptionFilter {
  catch(error: unknown): Observable<Refusal> {
    return of(refusalOf(error));
  }
}

/** The Kafka twins of the HTTP routes. `CommandServer` has validated each payload. */
@Controller()
@UseFilters(RefusalFilter)
export class CommandsController {
  constructor(
    private readonly placer: OrderPlacer,
    private readonly desk: OrderDesk,
    private readonly refunder: Refunder,
    private readonly cashier: Cashier,
  ) {}

  @MessagePattern(COMMANDS.create.topic.name)
  create(
    @Payload() command: CreateOrderCommand,
    @Ctx() { sentAtMs, requestId }: CommandContext,
  ): Promise<CommandResult> {
    const order = this.placer.prepare(
      command.customerId,
      command.idempotencyKey,
      command,
      requestId,
    );
    return this.placer.placeInTime(order, sentAtMs);
  }

  @MessagePattern(COMMANDS.cancel.topic.name)
  async cancel(
    @Payload() { customerId, orderId }: CancelOrderCommand,
  ): Promise<{ body: OrderView | Refusal }> {
    return { body: await this.desk.cancel(customerId, orderId) };
  }

  @MessagePattern(COMMANDS.refund.topic.name)
  refund(@Payload() command: RefundOrderCommand): Promise<CommandResult> {
    const { customerId, orderId, idempotencyKey: key, ticketIds } = command;
    return this.refunder.refund({ customerId, orderId, key, ticketIds, dryRun: false });
  }

  @MessagePattern(COMMANDS.captured.topic.name)
  pay(@Payload() command: PaymentCapturedCommand): Promise<CommandResult> {
    return this.cashier.receive(command.orderId, command);
  }

  @MessagePattern(COMMANDS.settled.topic.name)
  settleRefund(@Payload() { refundId, outcome }: RefundSettledCommand): Promise<CommandResult> {
    return this.cashier.settleRefund(refundId, outcome);
  }
}
