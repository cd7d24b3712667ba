import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type ReconcilerStatus, reconcilerStatusSchema } from '@railseat/contracts';
import { Access, Answers } from '@railseat/http';
import { Reconciler } from './reconciler';

@ApiTags('admin')
@Controller('v1/admin/reconciler')
export class ReconcilerController {
  constructor(private readonly reconciler: Reconciler) {}

  @Get()
  @Access('admin')
  @Answers('Show how far Redis trails the change events in Kafka', reconcilerStatusSchema)
  status(): Promise<ReconcilerStatus> {
    return this.reconciler.status();
  }
}
