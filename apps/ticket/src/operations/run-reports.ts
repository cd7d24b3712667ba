import { Injectable } from '@nestjs/common';
import {
  isRefusal,
  type Refusal,
  type RunControlsList,
  type RunControlsView,
  type RunLoad,
  type RunOccupancy,
  type RunTickets,
  type SeatUse,
} from '@railseat/contracts';
import { Database } from '@railseat/mysql';
import { groupBy } from '@railseat/runtime';
import type { Run } from '@railseat/timetable';
import { Restrictions } from '../booking/restrictions';
import { noSuchRun } from '../booking/sale-rules';
import { type Allocation, type Hold, ownedAllocations } from '../holds/hold';
import { readLiveHolds } from '../holds/hold-rows';
import { PastRuns } from '../timetable/past-runs';
import { TimetableStore } from '../timetable/timetable-store';
import type { RunsRequest } from './operations.requests';
import { quotaEndMs } from './plans/quotas';
import { ticketOf } from './run-tickets';
import { runsNamedBy } from './targets';

interface RunOwners {
  readonly run: Run;
  /** By the index of their seat. */
  readonly owners: ReadonlyMap<number, readonly { hold: Hold; allocation: Allocation }[]>;
}

/** What the operator sees of runs. It reads MySQL, never the cache. */
@Injectable()
export class RunReports {
  constructor(
    private readonly timetables: TimetableStore,
    private readonly pastRuns: PastRuns,
    private readonly database: Database,
  ) {}

  async controls(request: RunsRequest): Promise<RunControlsList | Refusal> {
    const runs = runsNamedBy(request, await this.timetables.refresh());
    return isRefusal(runs) ? runs : { runs: runs.map(controlsOf) };
  }

  async tickets(runId: string): Promise<RunTickets | Refusal> {
    const found = await this.read(runId);
    if (isRefusal(found)) return found;
    const { run, owners } = found;
    const tickets = run.layout.seats
      .flatMap(({ index }) => owners.get(index) ?? [])
      .map(({ hold, allocation }) =>
        Object.assign(ticketOf(hold, allocation), { passenger: allocation.passenger }),
      );
    return { ...headOf(run), stations: run.stops.map(({ station }) => station.name), tickets };
  }

  async occupancy(runId: string): Promise<RunOccupancy | Refusal> {
    const found = await this.read(runId);
    return isRefusal(found) ? found : occupancyOf(found);
  }

  async load(runId: string): Promise<RunLoad | Refusal> {
    const found = await this.read(runId);
    if (isRefusal(found)) return found;
    const { layout, stops } = found.run;
    const legs = stops.slice(1).map((next, leg) => ({
      fromStop: leg,
      toStop: leg + 1,
      from: stops[leg]?.station.name ?? '',
      to: next.station.name,
      classes: layout.classes.map((name) => {
        const seats = layout.seatsOf(name).length;
        return { class: name, seats, sold: 0, held: 0, blocked: 0, free: seats };
      }),
    }));
    for (const seat of occupancyOf(found).seats) {
      const column = layout.classes.indexOf(seat.class);
      for (const { fromStop, toStop, state } of seat.taken) {
        for (const counts of legs
          .slice(fromStop, toStop)
          .flatMap((leg) => leg.classes[column] ?? [])) {
          counts[state]++;
          counts.free--;
        }
      }
    }
    return { ...headOf(found.run), legs };
  }

  private async read(runId: string): Promise<RunOwners | Refusal> {
    for (;;) {
      const timetable = await this.timetables.refresh();
      const run = await this.pastRuns.find(runId);
      if (!run) return noSuchRun();
      const holds = await readLiveHolds(this.database, [runId]);
      // A swap between the two reads would put these holds in the wrong coaches.
      const latest = await this.timetables.refresh();
      if (latest.run(runId)?.route !== timetable.run(runId)?.route) continue;
      const owned = holds
        .flatMap((hold) => ownedAllocations(hold).map((allocation) => ({ hold, allocation })))
        .sort((a, b) => a.allocation.fromStop - b.allocation.fromStop);
      return { run, owners: groupBy(owned, ({ allocation }) => allocation.seat) };
    }
  }
}

function headOf({ id, train, date }: Run): Pick<RunLoad, 'runId' | 'train' | 'date'> {
  return { runId: id, train, date };
}

function controlsOf(run: Run): RunControlsView {
  const {
    saleStopped = false,
    stoppedStops = [],
    blocks = [],
    quotas = [],
    consist,
  } = run.controls ?? {};
  return {
    ...headOf(run),
    cancelled: run.isCalledOff,
    saleStopped,
    saleStoppedAtStops: [...stoppedStops],
    swappedTo: consist?.name,
    blocks: blocks.map(({ coach, seats, fromStop, toStop }) => ({
      coach,
      seats: seats?.slice(),
      fromStop,
      toStop,
    })),
    quotas: quotas.map((quota) => {
      const { name, seats, fromStop, toStop, minLegs } = quota;
      const until = run.formatAt(fromStop ?? 0, quotaEndMs(run, quota));
      return { name, class: quota.class, seats: seats.length, fromStop, toStop, minLegs, until };
    }),
  };
}

/** A ticket on a blocked seat shows as the ticket. */
function occupancyOf({ run, owners }: RunOwners): RunOccupancy {
  const { blocked, quotas } = new Restrictions(run, run.layout);
  const quotaNames = new Map(
    quotas.flatMap(({ quota, seats }) => seats.map((seat) => [seat, quota.name])),
  );
  const seats = run.layout.seats.map((seat) => {
    const taken: SeatUse[] = [];
    const addBlocks = (untilStop: number): void => {
      for (let stop = taken.at(-1)?.toStop ?? 0; stop < untilStop; stop++) {
        if (blocked.isFree(seat.index, { fromStop: stop, toStop: stop + 1 })) continue;
        const last = taken.at(-1);
        if (last?.state === 'blocked' && last.toStop === stop) last.toStop++;
        else taken.push({ fromStop: stop, toStop: stop + 1, state: 'blocked' });
      }
    };
    for (const { hold, allocation } of owners.get(seat.index) ?? []) {
      const { fromStop, toStop, status, orderId } = ticketOf(hold, allocation);
      addBlocks(fromStop);
      taken.push({ fromStop, toStop, state: status === 'held' ? 'held' : 'sold', orderId });
    }
    addBlocks(blocked.legCount);
    return {
      coach: seat.coach,
      seat: seat.label,
      class: seat.class,
      berth: seat.berth,
      quota: quotaNames.get(seat),
      taken,
    };
  });
  return { ...headOf(run), seats };
}
