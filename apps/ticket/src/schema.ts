import {
  CreateOutbox1798000000000,
  CreatePruning1798000008100,
  OutboxEntity,
  PruningEntity,
  type Schema,
} from '@railseat/mysql';
import { HoldEntity, HolderEntity, HoldNoticeEntity, HoldReviewEntity } from './holds/hold.entity';
import { RunEntity } from './holds/run.entity';
import { CreateInventory1798000002000 } from './migrations/create-inventory';
import { CreateTimetable1798000001000 } from './migrations/create-timetable';
import { CreateOperatorActions1798000005000 } from './migrations/create-operator-actions';
import { ActionEntity } from './operations/action.entity';
import { SeatPageEntity } from './seat-cache/seat-page.entity';
import { TIMETABLE_ENTITIES } from './timetable/timetable.entities';
import { CreateWaitlist1798000004000 } from './migrations/create-waitlist';
import { EntryEntity, QueuePlaceEntity } from './waitlist/entry.entity';
import { CreatePinnedRoutes1798000006500 } from './migrations/create-pinned-routes';
import { MarkPrunedRuns1798000008200 } from './migrations/mark-pruned-runs';
import { PinnedRouteEntity } from './warming/pin.entity';

export const ticketSchema: Schema = {
  service: 'ticket',
  entities: [
    OutboxEntity,
    PruningEntity,
    ...TIMETABLE_ENTITIES,
    RunEntity,
    SeatPageEntity,
    PinnedRouteEntity,
    HoldEntity,
    HoldNoticeEntity,
    HoldReviewEntity,
    HolderEntity,
    EntryEntity,
    QueuePlaceEntity,
    ActionEntity,
  ],
  migrations: [
    CreateOutbox1798000000000,
    CreatePruning1798000008100,
    CreateTimetable1798000001000,
    CreateInventory1798000002000,
    CreateWaitlist1798000004000,
    CreatePinnedRoutes1798000006500,
    CreateOperatorActions1798000005000,
    MarkPrunedRuns1798000008200,
  ],
};
