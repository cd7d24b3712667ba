import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { isRefusal, type Refusal } from '@railseat/contracts';
import { addShortcut, RateLimits, refusalOf, sendProblem, validatedQuery } from '@railseat/http';
import { Clock } from '@railseat/runtime';
import type { Timetable } from '@railseat/timetable';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { LRUCache } from 'lru-cache';
import type { Server } from 'node:http';
import { TimetableStore } from '../timetable/timetable-store';
import { Listing } from './listing';
import { ReadyAnswer } from './ready-answer';
import { AvailabilityQuery } from './search.requests';
import { type SearchKey, searchKeyOf, Traffic } from './traffic';
import { TrainSearch } from './train-search';

const PATH = '/v1/availability?';
const MAX_BYTES = 16 * 2 ** 20;
const BYTES_PER_ANSWER = 1500;
const BYTES_PER_TRAIN = 2000;
/** Most searches are never repeated, and would only push out those that are. */
const SEARCHES_TO_BE_KEPT = 3;

interface Kept {
  readonly query: AvailabilityQuery;
  readonly key: SearchKey;
  readonly listing: Listing;
  /** By the business clock. Sale opens and closes on whole seconds, so a listing holds for one. */
  readonly second: number;
}

/** Answers `GET /v1/availability`. A repeated URL is answered before it reaches Fastify. */
@Injectable()
export class SearchAnswers implements OnModuleInit {
  private readonly kept = new LRUCache<string, Kept>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ listing }, url) =>
      BYTES_PER_ANSWER + 2 * url.length + BYTES_PER_TRAIN * listing.trainCount,
  });
  private keptUnder: Timetable | undefined;

  constructor(
    private readonly search: TrainSearch,
    private readonly traffic: Traffic,
    private readonly timetables: TimetableStore,
    private readonly clock: Clock,
    private readonly limits: RateLimits,
    private readonly http: HttpAdapterHost,
  ) {}

  onModuleInit(): void {
    addShortcut(this.http.httpAdapter.getHttpServer() as Server, (request, response, route) => {
      const { method, url = '' } = request;
      const kept = method === 'GET' && url.startsWith(PATH) ? this.find(url) : undefined;
      const listing = kept && (this.limits.checkAddress(request) ?? this.relist(url, kept));
      // Refusals and failures are worded on the usual way, where they come up again.
      if (!(listing instanceof Listing)) {
        route();
        return;
      }
      const answer = listing.answer();
      if (answer instanceof ReadyAnswer) answer.writeTo(response);
      else answer.then((ready) => ready.writeTo(response), route);
    });
  }

  serve(request: FastifyRequest, reply: FastifyReply): Promise<void> | undefined {
    const query = validatedQuery(AvailabilityQuery, request.query);
    return send(reply, isRefusal(query) ? query : this.list(request.url, query));
  }

  private relist(url: string, { query, key, listing, second }: Kept): Listing | Refusal {
    if (second !== this.second()) return this.list(url, query);
    this.traffic.count(key);
    return listing;
  }

  private list(url: string, query: AvailabilityQuery): Listing | Refusal {
    const second = this.second();
    const listing = this.search.trains(query);
    if (isRefusal(listing) || listing.runIds.length === 0) return listing;
    const key = searchKeyOf(query);
    const searches = this.traffic.count(key);
    if (this.find(url) || searches >= SEARCHES_TO_BE_KEPT) {
      this.kept.set(url, { query, key, listing, second });
    }
    return listing;
  }

  private find(url: string): Kept | undefined {
    if (this.keptUnder !== this.timetables.current) this.kept.clear();
    this.keptUnder = this.timetables.current;
    return this.kept.get(url);
  }

  private second(): number {
    return Math.floor(this.clock.now() / 1000);
  }
}

/** Gives a promise, which never rejects, only if the answer has to wait. */
function send(reply: FastifyReply, listing: Listing | Refusal): Promise<void> | undefined {
  const answer = isRefusal(listing) ? listing : listing.answer();
  if (answer instanceof Promise) {
    return answer
      .then((ready) => ready.sendTo(reply))
      .catch((error: unknown) => sendProblem(reply, refusalOf(error)));
  }
  if (answer instanceof ReadyAnswer) answer.sendTo(reply);
  else sendProblem(reply, answer);
  return undefined;
}
