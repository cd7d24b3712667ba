import type { Usage } from './usage';

const MIN_SHARE_OF_PACE = 0.9;

export interface ProcessFigures {
  /** Per counted request, or per row of an import. */
  readonly cpuMicroseconds: number;
  readonly peakMegabytes?: number;
}

export interface Figures {
  /** What is counted, such as `orders`. */
  readonly unit: string;
  readonly count: number;
  /** Includes the drain. */
  readonly seconds: number;
  readonly perSecond: number;
  readonly processes: Readonly<Record<string, ProcessFigures>>;
}

export interface LoadFigures extends Figures {
  readonly drainSeconds: number;
  readonly p50Ms: number;
  readonly p99Ms: number;
  /** Every answer by its status, and calls that got none. */
  readonly statuses: Readonly<Record<string, number>>;
  readonly meanAnswerBytes: number;
  readonly floorPerSecond?: number;
  readonly shareOfFloor?: number;
}

export interface Outcome extends Figures, Partial<Omit<LoadFigures, keyof Figures>> {
  readonly target: string;
  readonly met: boolean;
  /** The scenario's own figures. */
  readonly details?: Readonly<Record<string, number>>;
}

export function figuresOf(
  counted: Pick<Figures, 'unit' | 'count' | 'seconds'>,
  usage: ReadonlyMap<string, Usage>,
): Figures {
  const processes = Array.from(usage, ([part, { cpuMs, peakBytes }]): [string, ProcessFigures] => [
    part,
    {
      cpuMicroseconds: (cpuMs * 1000) / counted.count,
      ...(peakBytes !== undefined && { peakMegabytes: peakBytes / 1e6 }),
    },
  ]);
  const perSecond = counted.count / counted.seconds;
  return { ...counted, perSecond, processes: Object.fromEntries(processes) };
}

export function againstFloor(figures: LoadFigures, percent: number): Outcome {
  const met = (figures.shareOfFloor ?? 0) >= percent / 100;
  return { ...figures, target: `${percent}% of the floor`, met };
}

/** A target that is set under a paced load is not met if that load fell short. */
export function keptPace(perSecond: number, wantedPerSecond: number): boolean {
  return perSecond >= MIN_SHARE_OF_PACE * wantedPerSecond;
}

export function percentile(samples: readonly number[], percent: number): number {
  return samples.toSorted((a, b) => a - b)[Math.ceil((samples.length * percent) / 100) - 1] ?? NaN;
}
