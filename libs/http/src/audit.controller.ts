import { Controller, Get, HttpCode, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { type AuditPage, auditPageSchema, type Refusal } from '@railseat/contracts';
import { Access } from './access';
import { PatternField } from './fields';
import { Answers } from './openapi';

/** Each service audits its own data, a page at a time, and serves it through the same routes. */
export abstract class Auditor {
  abstract audit(cursor: string | undefined, repair: boolean): Promise<AuditPage | Refusal>;
}

class AuditQuery {
  @PatternField(/^[!-~]{1,80}$/, "the last page's nextCursor", { optional: true })
  cursor?: string;
}

@ApiTags('admin')
@Controller('v1/admin/audit')
export class AuditController {
  constructor(private readonly auditor: Auditor) {}

  @Get()
  @Access('admin')
  @Answers('List the differences in one page of the data', auditPageSchema)
  audit(@Query() { cursor }: AuditQuery): Promise<AuditPage | Refusal> {
    return this.auditor.audit(cursor, false);
  }

  @Post('repair')
  @HttpCode(200)
  @Access('admin')
  @Answers('Audit one page, and repair what has one right answer', auditPageSchema)
  repair(@Query() { cursor }: AuditQuery): Promise<AuditPage | Refusal> {
    return this.auditor.audit(cursor, true);
  }
}
