import { Body, Controller, Delete, Get, Param, Post, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type EntryList,
  entryListSchema,
  type EntryView,
  entryViewSchema,
  type Refusal,
} from '@railseat/contracts';
import {
  Access,
  Answers,
  type Caller,
  CurrentCaller,
  IdempotencyKey,
  markingReplay,
} from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { Waitlist } from './waitlist';
import { WaitlistRequest } from './waitlist.request';

@ApiTags('waitlist')
@Controller('v1/waitlist')
export class WaitlistController {
  constructor(private readonly waitlist: Waitlist) {}

  @Post()
  @Access('customer')
  @Answers('Wait for seats that are sold out', entryViewSchema, 201)
  async join(
    @CurrentCaller() caller: Caller,
    @IdempotencyKey() key: string,
    @Body() request: WaitlistRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<EntryView | Refusal> {
    return markingReplay(reply, await this.waitlist.join(caller.id, key, request));
  }

  @Get()
  @Access('customer')
  @Answers("List the caller's entries that are waiting", entryListSchema)
  list(@CurrentCaller() caller: Caller): Promise<EntryList | Refusal> {
    return this.waitlist.list(caller.id);
  }

  @Get(':id')
  @Access('customer')
  @Answers('Show an entry, with its place in the queue or its order', entryViewSchema)
  show(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<EntryView | Refusal> {
    return this.waitlist.ask('waitlist.get', caller.id, id);
  }

  @Delete(':id')
  @Access('customer')
  @Answers('Withdraw an entry. One that has already ended is shown as it is', entryViewSchema)
  withdraw(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<EntryView | Refusal> {
    return this.waitlist.ask('waitlist.withdraw', caller.id, id);
  }
}
