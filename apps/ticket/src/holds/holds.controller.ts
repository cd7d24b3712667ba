import { Controller, UseGuards } from '@nestjs/common';
import type { TicketReply, TicketRequest } from '@railseat/contracts';
import { refusalOf } from '@railseat/http';
import { Call, CallBody, type Reply, RpcSecretGuard } from '@railseat/rpc';
import { HoldDecider } from './hold-decider';
import { HoldFeed } from './hold-feed';
import { HoldReturns } from './hold-returns';
import { HoldSeller } from './hold-seller';

/** The RPC that `order` calls. In a list, one item's failure is that item's answer. */
@Controller()
@UseGuards(RpcSecretGuard)
export class HoldsController {
  constructor(
    private readonly seller: HoldSeller,
    private readonly decider: HoldDecider,
    private readonly returns: HoldReturns,
    private readonly feed: HoldFeed,
  ) {}

  @Call('holds.create')
  create(@CallBody() requests: TicketRequest<'holds.create'>): Reply<'holds.create'> {
    return Promise.all(requests.map((request) => this.seller.sell(request).catch(refusalOf)));
  }

  @Call('holds.decide')
  decide(@CallBody() decisions: TicketRequest<'holds.decide'>): Reply<'holds.decide'> {
    return Promise.all(decisions.map((decision) => this.decider.decide(decision).catch(refusalOf)));
  }

  @Call('holds.return')
  takeBack(@CallBody() request: TicketRequest<'holds.return'>): Reply<'holds.return'> {
    return this.returns.takeBack(request).catch(refusalOf);
  }

  @Call('holds.get')
  get(@CallBody() ids: TicketRequest<'holds.get'>): Reply<'holds.get'> {
    return this.feed.get(ids);
  }

  @Call('holds.list')
  list(@CallBody() page: TicketRequest<'holds.list'>): Reply<'holds.list'> {
    return this.feed.list(page.afterSeq);
  }

  @Call('holds.reviewed')
  async reviewed(@CallBody() progress: TicketRequest<'holds.reviewed'>): Reply<'holds.reviewed'> {
    await this.feed.markReviewed(progress.throughSeq);
    return null;
  }

  @Call('notices.list')
  notices(@CallBody() page: TicketRequest<'notices.list'>): Reply<'notices.list'> {
    return this.feed.notices(page.afterSeq);
  }

  @Call('notices.handled')
  async handled(@CallBody() seqs: TicketRequest<'notices.handled'>): Reply<'notices.handled'> {
    await this.feed.dropNotices(seqs);
    return null;
  }

  @Call('ping')
  ping(): TicketReply<'ping'> {
    return null;
  }
}
