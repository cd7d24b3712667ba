import { Body, Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type AdminOrderList,
  adminOrderListSchema,
  type AdminOrderView,
  adminOrderViewSchema,
  isRefusal,
  type Manifest,
  manifestSchema,
  type Refusal,
} from '@railseat/contracts';
import { Access, Answers } from '@railseat/http';
import type { FastifyReply } from 'fastify';
import { AdminDesk } from './admin-desk';
import { LookUpRequest, ManifestQuery } from './admin.requests';
import { csvOf } from './manifest-csv';

@ApiTags('operator')
@Controller('v1/admin')
export class AdminController {
  constructor(private readonly desk: AdminDesk) {}

  @Get('orders/:id')
  @Access('admin')
  @Answers("Show anybody's order", adminOrderViewSchema)
  order(@Param('id') id: string): Promise<AdminOrderView | Refusal> {
    return this.desk.order(id);
  }

  @Post('orders/look-up')
  @HttpCode(200)
  @Access('admin')
  @Answers("Find the orders that have a passenger's document, newest first", adminOrderListSchema)
  lookUp(@Body() request: LookUpRequest): Promise<AdminOrderList> {
    return this.desk.lookUp(request);
  }

  @Get('runs/:runId/manifest')
  @Access('admin')
  @Answers("List a run's passengers, as JSON or CSV", manifestSchema)
  async manifest(
    @Param('runId') runId: string,
    @Query() { stop, format }: ManifestQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Manifest | string | Refusal> {
    const manifest = await this.desk.manifest(runId, stop);
    if (isRefusal(manifest) || format !== 'csv') return manifest;
    void reply
      .type('text/csv; charset=utf-8')
      .header('content-disposition', 'attachment; filename="manifest.csv"');
    return csvOf(manifest);
  }
}
