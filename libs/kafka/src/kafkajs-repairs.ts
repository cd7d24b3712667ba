import { requireInternal } from './kafkajs-internals';
import { encodeProduceRequest, type ProduceRequest } from './produce-encoder';

const FIRST_RECORD_BATCH_VERSION = 3;

interface RequestQueue {
  pending: unknown[];
  scheduleCheckPendingRequests: (this: RequestQueue) => void;
}

interface ProduceOptions extends ProduceRequest {
  readonly compression?: number;
  readonly producerId?: number | string;
}

interface ProduceApi {
  protocol: (api: { version: number }) => (options: ProduceOptions) => {
    request: { encode: () => Promise<unknown> };
  };
}

/** Every connection re-arms a 1 ms timer for ever, even with no request waiting. */
function stopIdleTimer(): void {
  const { prototype } = requireInternal('network/requestQueue') as { prototype: RequestQueue };
  const schedule = prototype.scheduleCheckPendingRequests;
  prototype.scheduleCheckPendingRequests = function () {
    if (this.pending.length > 0) schedule.call(this);
  };
}

function encodePlainRequestsQuickly(): void {
  const api = requireInternal('protocol/requests/produce') as ProduceApi;
  const { protocol } = api;
  api.protocol =
    ({ version }) =>
    (options) => {
      const exchange = protocol({ version })(options);
      if (version >= FIRST_RECORD_BATCH_VERSION && isPlain(options)) {
        exchange.request.encode = () => Promise.resolve(encodeProduceRequest(options));
      }
      return exchange;
    };
}

function isPlain({ compression, producerId = -1, topicData }: ProduceOptions): boolean {
  const hasTimestamps = topicData.some(({ partitions }) =>
    partitions.some(({ messages }) => messages.some(({ timestamp }) => timestamp !== undefined)),
  );
  return !compression && producerId === -1 && !hasTimestamps;
}

stopIdleTimer();
encodePlainRequestsQuickly();
