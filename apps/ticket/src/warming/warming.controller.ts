import { Body, Controller, Delete, Get, HttpCode, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type HotKeyList,
  hotKeyListSchema,
  type Refusal,
  type WarmReport,
  warmReportSchema,
} from '@railseat/contracts';
import { Access, Answers, DateField } from '@railseat/http';
import { PlaceField } from '../search/search.requests';
import { searchKeyOf } from '../search/traffic';
import { HotKeys } from './hot-keys';
import { RunWarmer } from './run-warmer';

class RoutePin {
  @PlaceField()
  from!: string;

  @PlaceField()
  to!: string;

  @DateField({ optional: true, description: 'Of boarding. The default is every date on sale' })
  date?: string;
}

class WarmQuery {
  @DateField({ optional: true, description: 'A service date. The default is the first on sale' })
  date?: string;
}

@ApiTags('admin')
@Controller('v1/admin')
export class WarmingController {
  constructor(
    private readonly hotKeys: HotKeys,
    private readonly warmer: RunWarmer,
  ) {}

  @Get('hot-keys')
  @Access('admin')
  @Answers('List the routes that this copy keeps warm', hotKeyListSchema)
  list(): Promise<HotKeyList> {
    return this.hotKeys.list();
  }

  @Put('hot-keys/pins')
  @Access('admin')
  @Answers('Keep a route warm on every copy', hotKeyListSchema)
  pin(@Body() route: RoutePin): Promise<HotKeyList | Refusal> {
    return this.hotKeys.pin(searchKeyOf(route));
  }

  @Delete('hot-keys/pins')
  @Access('admin')
  @Answers('Take a pin away', hotKeyListSchema)
  unpin(@Query() route: RoutePin): Promise<HotKeyList> {
    return this.hotKeys.unpin(searchKeyOf(route));
  }

  @Post('warm')
  @HttpCode(200)
  @Access('admin')
  @Answers("Load one date's runs into Redis", warmReportSchema)
  warm(@Query() { date }: WarmQuery): Promise<WarmReport> {
    return this.warmer.warm(date);
  }
}
