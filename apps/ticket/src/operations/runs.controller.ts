import { Controller, Get, Param, Query, UseGuards } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type Refusal,
  type RunControlsList,
  runControlsListSchema,
  type RunLoad,
  runLoadSchema,
  type RunOccupancy,
  runOccupancySchema,
  type TicketRequest,
} from '@railseat/contracts';
import { Access, Answers, refusalOf } from '@railseat/http';
import { Call, CallBody, type Reply, RpcSecretGuard } from '@railseat/rpc';
import { RunsRequest } from './operations.requests';
import { RunReports } from './run-reports';

@ApiTags('operator')
@Controller('v1/admin/runs')
export class RunsController {
  constructor(private readonly reports: RunReports) {}

  @Get()
  @Access('admin')
  @Answers('List runs, with the controls that they are under', runControlsListSchema)
  controls(@Query() query: RunsRequest): Promise<RunControlsList | Refusal> {
    return this.reports.controls(query);
  }

  @Get(':runId/load')
  @Access('admin')
  @Answers("Count each leg's sold, held, blocked and free seats", runLoadSchema)
  load(@Param('runId') runId: string): Promise<RunLoad | Refusal> {
    return this.reports.load(runId);
  }

  @Get(':runId/occupancy')
  @Access('admin')
  @Answers('Show each seat, with the stretches for which it is taken', runOccupancySchema)
  occupancy(@Param('runId') runId: string): Promise<RunOccupancy | Refusal> {
    return this.reports.occupancy(runId);
  }

  @Call('runs.tickets')
  @UseGuards(RpcSecretGuard)
  tickets(@CallBody() runId: TicketRequest<'runs.tickets'>): Reply<'runs.tickets'> {
    return this.reports.tickets(runId).catch(refusalOf);
  }
}
