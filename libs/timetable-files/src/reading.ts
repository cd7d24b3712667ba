import type { BerthLevel } from '@railseat/seating';
import type { ConsistDefinition, StationDefinition, TrainDefinition } from '@railseat/timetable';
import type { ReadOptions } from './options';

/** Plain data throughout, so that it can leave the process that read it. */
export type ReadResult = Reading | Unreadable;

/** Nothing in the file can be used. The reason names the cause and the fix. */
export interface Unreadable {
  readonly refused: true;
  readonly reason: string;
}

export type FileFormat = 'gtfs' | 'csv' | 'xlsx' | 'json';

/**
 * What a file holds. None of it is validated, and definitions from JSON are passed on as they were
 * written, so they may have any shape, the short form of a train included.
 */
export interface Reading {
  readonly refused: false;
  readonly format: FileFormat;
  readonly stations: readonly Sourced<StationDefinition>[];
  readonly consists: readonly Sourced<ConsistDefinition>[];
  readonly trains: readonly ReadTrain[];
  /** From a fare table. They price trains that are already known, as well as this file's. */
  readonly fares: readonly Sourced<PairFare>[];
  /** What could not be read, and is missing from the lists above. */
  readonly problems: readonly ReadProblem[];
  readonly notes: readonly ReadNote[];
}

export interface Place {
  readonly file: string;
  /** From 1, as an editor or a spreadsheet counts. In JSON, the position in its list. */
  readonly row?: number;
}

export interface Sourced<T> extends Place {
  readonly definition: T;
}

export interface ReadTrain extends Sourced<TrainDefinition> {
  /** One for each variant, in order, so that a faulty one can be named and left out alone. */
  readonly variants: readonly VariantSource[];
}

export interface VariantSource {
  /** The GTFS `trip_id`. */
  readonly trip?: string;
  /** The row of each stop. Empty for JSON. */
  readonly rows: readonly number[];
}

/** The fare from one station to another, each given by its code or name. */
export interface PairFare {
  /** Without it, the fare is for every train that serves the pair. */
  readonly train?: string;
  readonly from: string;
  readonly to: string;
  readonly class: string;
  readonly berth?: BerthLevel;
  /** In minor units. */
  readonly amount: number;
  readonly currency: string;
}

export interface ReadProblem extends Place {
  readonly train?: string;
  readonly reason: string;
}

/** Something that was skipped, merged, estimated or not supported. It does not stop an import. */
export interface ReadNote {
  readonly code: string;
  readonly count: number;
  /** A whole sentence, with the count and a few examples in it. */
  readonly message: string;
}

export interface ReadProgress {
  readonly file: string;
  readonly rows: number;
}

/** `consists` are the stored ones: a zone fare is listed for each of their classes. */
export type TimetableFileReader = (
  bytes: Uint8Array,
  options: ReadOptions,
  onProgress?: (progress: ReadProgress) => void,
  consists?: readonly ConsistDefinition[],
) => Promise<ReadResult>;
