import { Controller, Get, Header } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { ApiTags } from '@nestjs/swagger';
import { type ConsoleSetup, consoleSetupSchema } from '@railseat/contracts';
import { Access, Answers } from '@railseat/http';
import { Clock, readSettings, setting } from '@railseat/runtime';
import type { FastifyInstance } from 'fastify';
import { servePage } from './page';

@ApiTags('console')
@Controller('v1/console')
export class ConsoleController {
  private readonly origins: Pick<ConsoleSetup, 'orderUrl' | 'demoUrl'>;

  constructor(
    private readonly clock: Clock,
    { httpAdapter }: HttpAdapterHost,
  ) {
    const { consoleOrderUrl: orderUrl, consoleDemoUrl: demoUrl } = readSettings({
      consoleOrderUrl: setting.origin().optional(),
      consoleDemoUrl: setting.origin().optional(),
    });
    this.origins = { orderUrl, demoUrl };
    const others = [orderUrl, demoUrl].filter((origin) => origin !== undefined);
    servePage(httpAdapter.getInstance<FastifyInstance>(), others);
  }

  @Get()
  @Access('public')
  @Header('cache-control', 'no-store')
  @Answers('Tell the console the time, and where the order API is', consoleSetupSchema)
  setup(): ConsoleSetup {
    return { now: new Date(this.clock.now()).toISOString(), ...this.origins };
  }
}
