import { Controller, UseGuards } from '@nestjs/common';
import type { TicketRequest } from '@railseat/contracts';
import { refusalOf } from '@railseat/http';
import { Call, CallBody, type Reply, RpcSecretGuard } from '@railseat/rpc';
import { WaitlistDesk } from './waitlist-desk';

@Controller()
@UseGuards(RpcSecretGuard)
export class WaitlistController {
  constructor(private readonly desk: WaitlistDesk) {}

  @Call('waitlist.join')
  join(@CallBody() request: TicketRequest<'waitlist.join'>): Reply<'waitlist.join'> {
    return this.desk.join(request).catch(refusalOf);
  }

  @Call('waitlist.get')
  show(@CallBody() ref: TicketRequest<'waitlist.get'>): Reply<'waitlist.get'> {
    return this.desk.show(ref).catch(refusalOf);
  }

  @Call('waitlist.list')
  list(@CallBody() owner: TicketRequest<'waitlist.list'>): Reply<'waitlist.list'> {
    return this.desk.listWaiting(owner.customerId).catch(refusalOf);
  }

  @Call('waitlist.withdraw')
  withdraw(@CallBody() ref: TicketRequest<'waitlist.withdraw'>): Reply<'waitlist.withdraw'> {
    return this.desk.withdraw(ref).catch(refusalOf);
  }
}
