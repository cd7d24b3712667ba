import { Controller, Get } from '@nestjs/common';
import { Answers } from '@railseat/http';
import { type Backlog, backlogSchema, BacklogService } from './backlog.service';

@Controller('backlog')
export class BacklogController {
  constructor(private readonly backlog: BacklogService) {}

  @Get()
  @Answers('How far Kafka and the seat cache are behind MySQL', backlogSchema)
  measure(): Promise<Backlog> {
    return this.backlog.measure();
  }
}
