import { Body, Controller, Delete, Get, Param, Put, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { changeReportSchema, type Refusal } from '@railseat/contracts';
import { Access, Answers, FlagField, Takes } from '@railseat/http';
import {
  consistBodySchema,
  type ConsistDefinition,
  consistSchema,
  documentSchema,
  longTrainSchema,
  type Station,
  stationBodySchema,
  stationSchema,
  trainBodySchema,
  type TrainDefinition,
} from '@railseat/timetable';
import type { FastifyReply } from 'fastify';
import { type Changed, TimetableAdmin } from './timetable-admin';

/** Room for a fare in every class between every two of 128 stops. */
const MAX_TRAIN_BYTES = 4 * 1024 * 1024;

class ChangeQuery {
  @FlagField({ optional: true, description: 'Only report what would change.' })
  dryRun?: boolean;
}

@ApiTags('timetable')
@Controller('v1/admin')
export class TimetableController {
  constructor(private readonly admin: TimetableAdmin) {}

  @Get('timetable')
  @Access('admin')
  @Answers('Export the whole timetable', documentSchema)
  async export(@Res() reply: FastifyReply): Promise<void> {
    const document = await this.admin.export();
    await reply.type('application/json; charset=utf-8').send(document);
  }

  @Get('trains/:number')
  @Access('admin')
  @Answers('A train, by its number or an alias', longTrainSchema)
  train(@Param('number') number: string): Promise<TrainDefinition | Refusal> {
    return this.admin.train(number);
  }

  @Put('trains/:number')
  @Access('admin', { bodyLimitBytes: MAX_TRAIN_BYTES })
  @Takes(trainBodySchema)
  @Answers('Create or replace a train', changeReportSchema)
  putTrain(
    @Param('number') number: string,
    @Body() body: unknown,
    @Query() query: ChangeQuery,
  ): Changed {
    return this.admin.putTrain(number, body, query.dryRun);
  }

  @Delete('trains/:number')
  @Access('admin')
  @Answers('Remove a train', changeReportSchema)
  removeTrain(@Param('number') number: string, @Query() query: ChangeQuery): Changed {
    return this.admin.removeTrain(number, query.dryRun);
  }

  @Get('stations/:code')
  @Access('admin')
  @Answers('A station, by its code or an alias', stationSchema)
  station(@Param('code') code: string): Promise<Station | Refusal> {
    return this.admin.station(code);
  }

  @Put('stations/:code')
  @Access('admin')
  @Takes(stationBodySchema)
  @Answers('Create or replace a station', changeReportSchema)
  putStation(
    @Param('code') code: string,
    @Body() body: unknown,
    @Query() query: ChangeQuery,
  ): Changed {
    return this.admin.putStation(code, body, query.dryRun);
  }

  @Delete('stations/:code')
  @Access('admin')
  @Answers('Remove a station that no train calls at', changeReportSchema)
  removeStation(@Param('code') code: string, @Query() query: ChangeQuery): Changed {
    return this.admin.removeStation(code, query.dryRun);
  }

  @Get('consists')
  @Access('admin')
  @Answers('Every consist, the built-in ones first', documentSchema.pick({ consists: true }))
  consists(): Promise<{ consists: ConsistDefinition[] }> {
    return this.admin.consists();
  }

  @Get('consists/:name')
  @Access('admin')
  @Answers('A consist', consistSchema)
  consist(@Param('name') name: string): Promise<ConsistDefinition | Refusal> {
    return this.admin.consist(name);
  }

  @Put('consists/:name')
  @Access('admin')
  @Takes(consistBodySchema)
  @Answers('Create or replace a consist', changeReportSchema)
  putConsist(
    @Param('name') name: string,
    @Body() body: unknown,
    @Query() query: ChangeQuery,
  ): Changed {
    return this.admin.putConsist(name, body, query.dryRun);
  }

  @Delete('consists/:name')
  @Access('admin')
  @Answers('Remove a consist that no train runs with', changeReportSchema)
  removeConsist(@Param('name') name: string, @Query() query: ChangeQuery): Changed {
    return this.admin.removeConsist(name, query.dryRun);
  }
}
