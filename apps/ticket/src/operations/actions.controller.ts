import { applyDecorators, Body, Controller, Get, HttpCode, Post, Query } from '@nestjs/common';
import { ApiHeader, ApiQuery, ApiTags } from '@nestjs/swagger';
import {
  type ActionAnswer,
  actionAnswerSchema,
  type ActionKind,
  type ActionList,
  actionListSchema,
  type Refusal,
} from '@railseat/contracts';
import { Access, Answers, markingReplay } from '@railseat/http';
import { Database } from '@railseat/mysql';
import { type ActionCall, CurrentCall } from './action-call';
import { ActionDesk } from './action-desk';
import { listActions } from './action-rows';
import {
  ActionQuery,
  ActionRequest,
  BlockRequest,
  EndQuotaRequest,
  QuotaRequest,
  SaleRequest,
  SeatsRequest,
  SwapRequest,
} from './operations.requests';
import { planBlock, planUnblock } from './plans/blocks';
import type { Planner } from './plans/plan';
import { planEndQuotas, planQuota } from './plans/quotas';
import { planCancel, planSale } from './plans/sale';
import { planSwap } from './plans/swap';

type Answer = Promise<ActionAnswer | Refusal>;

function ActionRoute(kind: ActionKind, summary: string): MethodDecorator {
  return applyDecorators(
    Post(kind),
    HttpCode(200),
    Access('admin'),
    Answers(summary, actionAnswerSchema),
    ApiHeader({ name: 'Idempotency-Key', description: 'Required, except in a dry run' }),
    ApiQuery({ name: 'dryRun', type: Boolean, required: false, description: 'Only reports' }),
  );
}

@ApiTags('operator')
@Controller('v1/admin/actions')
export class ActionsController {
  constructor(
    private readonly desk: ActionDesk,
    private readonly database: Database,
  ) {}

  @Get()
  @Access('admin')
  @Answers('List what was done to each run, by whom and when, newest first', actionListSchema)
  list(@Query() query: ActionQuery): Promise<ActionList> {
    return listActions(this.database, query);
  }

  @ActionRoute('block', 'Block seats or a coach for a stretch')
  block(@CurrentCall() call: ActionCall, @Body() body: BlockRequest): Answer {
    return this.take('block', call, body, (state) => planBlock(state, body));
  }

  @ActionRoute('unblock', 'Unblock seats or a coach for a stretch')
  unblock(@CurrentCall() call: ActionCall, @Body() body: SeatsRequest): Answer {
    return this.take('unblock', call, body, (state) => planUnblock(state, body));
  }

  @ActionRoute('stop-sale', 'Stop sale on a run, or to and from one stop')
  stopSale(@CurrentCall() call: ActionCall, @Body() body: SaleRequest): Answer {
    return this.take('stop-sale', call, body, (state) => planSale(state, body, true));
  }

  @ActionRoute('resume-sale', 'Resume sale on a run, or to and from one stop')
  resumeSale(@CurrentCall() call: ActionCall, @Body() body: SaleRequest): Answer {
    return this.take('resume-sale', call, body, (state) => planSale(state, body, false));
  }

  @ActionRoute('set-quota', 'Keep seats for long journeys or a boarding stop until a set time')
  setQuota(@CurrentCall() call: ActionCall, @Body() body: QuotaRequest): Answer {
    return this.take('set-quota', call, body, (state) => planQuota(state, body));
  }

  @ActionRoute('end-quota', "Share a quota's seats now")
  endQuota(@CurrentCall() call: ActionCall, @Body() body: EndQuotaRequest): Answer {
    return this.take('end-quota', call, body, (state) =>
      planEndQuotas(state, ({ name }) => name === body.name),
    );
  }

  @ActionRoute('swap', 'Give a run another consist, and re-seat its passengers')
  swap(@CurrentCall() call: ActionCall, @Body() body: SwapRequest): Answer {
    return this.take('swap', call, body, (state) => planSwap(state, body));
  }

  @ActionRoute('cancel', 'Cancel a run for good, with full refunds')
  cancel(@CurrentCall() call: ActionCall, @Body() body: ActionRequest): Answer {
    return this.take('cancel', call, body, planCancel);
  }

  private async take(
    kind: ActionKind,
    call: ActionCall,
    body: ActionRequest,
    plan: Planner,
  ): Answer {
    return markingReplay(call.reply, await this.desk.take(kind, call, body, plan));
  }
}
