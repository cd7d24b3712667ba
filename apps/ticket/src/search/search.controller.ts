import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type Availability,
  availabilitySchema,
  type PairList,
  pairListSchema,
  type Refusal,
  type RunView,
  runViewSchema,
  type SeatMap,
  seatMapSchema,
  type StationList,
  stationListSchema,
} from '@railseat/contracts';
import { Access, Answers } from '@railseat/http';
import { RunViews } from './run-views';
import { AvailabilityQuery, StationQuery, StretchQuery } from './search.requests';
import { TrainSearch } from './train-search';

@ApiTags('search')
@Controller('v1')
export class SearchController {
  constructor(
    private readonly search: TrainSearch,
    private readonly views: RunViews,
  ) {}

  @Get('availability')
  @Access('public')
  @Answers('Find trains, with their free seats and prices', availabilitySchema)
  trains(@Query() query: AvailabilityQuery): Promise<Availability | Refusal> {
    return this.search.trains(query);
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
  pairs(@Param('runId') runId: string): Promise<PairList | Refusal> {
    return this.views.pairs(runId);
  }

  @Get('runs/:runId/seats')
  @Access('public')
  @Answers('Show which seats are free for a stretch', seatMapSchema)
  seats(@Param('runId') runId: string, @Query() stretch: StretchQuery): Promise<SeatMap | Refusal> {
    return this.views.seats(runId, stretch);
  }
}
