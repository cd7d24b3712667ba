export const MAX_STOPS = 128;

/** From one stop of a run to a later one. It covers the legs `fromStop` to `toStop - 1`. */
export interface Stretch {
  readonly fromStop: number;
  readonly toStop: number;
}
