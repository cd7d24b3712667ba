import type { ClientPathsWithMethod, MethodResponse } from 'openapi-fetch';
import type { TicketClient } from 'railseat/client';

type Got<Path extends ClientPathsWithMethod<TicketClient, 'get'>> = MethodResponse<
  TicketClient,
  'get',
  Path
>;

export type Pair = Got<'/v1/runs/{runId}/availability'>['pairs'][number];
export type SeatUses = Got<'/v1/admin/runs/{runId}/occupancy'>['seats'][number];
export type Leg = Got<'/v1/admin/runs/{runId}/load'>['legs'][number];
export type Difference = Got<'/v1/admin/audit'>['differences'][number];
export type ImportReport = MethodResponse<TicketClient, 'post', '/v1/admin/imports'>;

export const TAKEN_STATES = ['sold', 'held', 'blocked'] as const;
