import { Controller, Get, Global, Header, Module, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { checkHealth, Clock, type Health } from '@railseat/runtime';
import type { FastifyReply } from 'fastify';
import { register } from 'prom-client';

@ApiExcludeController()
@Controller()
class MonitoringController {
  @Get('health/live')
  live(): Pick<Health, 'status'> {
    return { status: 'up' };
  }

  @Get('health/ready')
  async ready(@Res() reply: FastifyReply): Promise<void> {
    const health = await checkHealth();
    await reply.code(health.status === 'down' ? 503 : 200).send(health);
  }

  @Get('metrics')
  @Header('content-type', register.contentType)
  metrics(): Promise<string> {
    return register.metrics();
  }
}

/** What every service has: a clock, health routes and metrics. */
@Global()
@Module({ controllers: [MonitoringController], providers: [Clock], exports: [Clock] })
export class ServiceModule {}
