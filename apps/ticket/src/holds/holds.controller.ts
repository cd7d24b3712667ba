import { Controller, UseGuards } from '@nestjs/common';
import { MessagePattern, Payload } from '@nestjs/microservices';
import type { TicketCall, TicketReply, TicketRequest } from '@railseat/contracts';
import { refusalOf } from '@railseat/http';
import { RpcSecretGuard } from '@railseat/rpc';
import { HoldDecider } from './hold-decider';
import { HoldFeed } from './hold-feed';
import { HoldSeller } from './hold-seller';

const Call = (pattern: TicketCall): MethodDecorator => MessagePattern(pattern);
const Body = (): ParameterDecorator => Payload('body');

type Reply<Name extends TicketCall> = Promise<TicketReply<Name>>;

/** The RPC that `order` calls. In a list, one item's failure is that item's answer. */
@Controller()
@UseGuards(RpcSecretGuard)
export class HoldsController {
  constructor(
    private readonly seller: HoldSeller,
    private readonly decider: HoldDecider,
    private readonly feed: HoldFeed,
  ) {}

  @Call('holds.create')
  create(@Body() requests: TicketRequest<'holds.create'>): Reply<'holds.create'> {
    return Promise.all(requests.map((request) => this.seller.sell(request).catch(refusalOf)));
  }

  @Call('holds.decide')
  decide(@Body() decisions: TicketRequest<'holds.decide'>): Reply<'holds.decide'> {
    return Promise.all(decisions.map((decision) => this.decider.decide(decision).catch(refusalOf)));
  }

  @Call('holds.get')
  get(@Body() ids: TicketRequest<'holds.get'>): Reply<'holds.get'> {
    return this.feed.get(ids);
  }

  @Call('holds.list')
  list(@Body() page: TicketRequest<'holds.list'>): Reply<'holds.list'> {
    return this.feed.list(page.afterSeq);
  }

  @Call('holds.reviewed')
  async reviewed(@Body() progress: TicketRequest<'holds.reviewed'>): Reply<'holds.reviewed'> {
    await this.feed.markReviewed(progress.throughSeq);
    return null;
  }

  @Call('notices.list')
  notices(@Body() page: TicketRequest<'notices.list'>): Reply<'notices.list'> {
    return this.feed.notices(page.afterSeq);
  }

  @Call('notices.handled')
  async handled(@Body() seqs: TicketRequest<'notices.handled'>): Reply<'notices.handled'> {
    await this.feed.dropNotices(seqs);
    return null;
  }

  @Call('ping')
  ping(): TicketReply<'ping'> {
    return null;
  }
}
