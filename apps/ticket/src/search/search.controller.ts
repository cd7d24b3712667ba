import { Controller, Get, Param, Query, Req, Res } from '@nestjs/common';
import { ApiQuery, ApiTags } from '@nestjs/swagger';
import {
  availabilitySchema,
  pairListSchema,
  type Refusal,
  type RunView,
  runViewSchema,
  seatMapSchema,
  type StationList,
  stationListSchema,
} from '@railseat/contracts';
import { Access, Answers } from '@railseat/http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { sendCacheable } from './ready-answer';
import { RunViews } from './run-views';
import { SearchAnswers } from './search-answers';
import { AvailabilityQuery, StationQuery, StretchQuery } from './search.requests';
import { TrainSearch } from './train-search';

@ApiTags('search')
@Controller('v1')
export class SearchController {
  constructor(
    private readonly search: TrainSearch,
    private readonly answers: SearchAnswers,
    private readonly views: RunViews,
  ) {}

  @Get('availability')
  @Access('public')
  @Answers('Find trains, with their free seats and prices', availabilitySchema)
  @ApiQuery({ type: AvailabilityQuery })
  trains(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> | undefined {
    return this.answers.serve(request, reply);
  }

  @Get('stations')
  @Access('public')
  @Answers('Suggest stations', stationListSchema)
  stations(@Query() query: StationQuery): StationList {
    return this.search.stations(query);
  }

  @Get('runs/:runId')
  @Access('public')
  @Answers("Show a run's stops and classes", runViewSchema)
  run(@Param('runId') runId: string): Promise<RunView | Refusal> {
    return this.views.run(runId);
  }

  @Get('runs/:runId/availability')
  @Access('public')
  @Answers('Count the free seats of every station pair', pairListSchema)
  async pairs(@Param('runId') runId: string, @Res() reply: FastifyReply): Promise<void> {
    sendCacheable(reply, await this.views.pairs(runId));
  }

  @Get('runs/:runId/seats')
  @Access('public')
  @Answers('Show which seats are free for a stretch', seatMapSchema)
  async seats(
    @Param('runId') runId: string,
    @Query() stretch: StretchQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    sendCacheable(reply, await this.views.seats(runId, stretch));
  }
}
