import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import { EVENTS, problemSchema } from '@railseat/contracts';
import { requestSchemasOf } from '@railseat/http';
import { eventTopic, replyTopicOf, type TopicDeclaration } from '@railseat/kafka';
import { z } from 'zod';
import { COMMAND_KINDS } from './commands';

type Part = Record<string, object>;

const requestHeaders = z.object({
  kafka_replyTopic: z.string().optional().describe('Asks for a reply, on this topic'),
  kafka_replyPartition: z.string().regex(/^\d+$/).optional(),
  kafka_correlationId: z.string().optional().describe('Copied to the reply'),
});
const replyHeaders = z.object({ kafka_correlationId: z.string() });
const eventHeadersOf = (type: string): z.ZodType =>
  z.object({
    ce_specversion: z.literal('1.0'),
    ce_id: z.string().describe('The same on every redelivery'),
    ce_type: z.literal(`railseat.${type}`),
    ce_source: z.enum(['/railseat/order', '/railseat/ticket']),
    ce_time: z.string().meta({ format: 'date-time' }),
    'content-type': z.literal('application/json'),
  });

export function serveAsyncApi(app: NestFastifyApplication): void {
  let document: object | undefined;
  app
    .getHttpAdapter()
    .getInstance()
    .get('/asyncapi.json', () => (document ??= describeTopics(app)));
}

/** Commands are described by the classes that validate them. */
function describeTopics(app: NestFastifyApplication): object {
  const channels: Part = {};
  const operations: Part = {};
  const channel = ({ name, partitions, retentionMs }: TopicDeclaration, messages: Part): object => {
    const kafka = { partitions, topicConfiguration: { 'retention.ms': retentionMs } };
    channels[name] = { address: name, messages, bindings: { kafka } };
    return { $ref: `#/channels/${name}` };
  };

  for (const [topic, events] of Object.entries(EVENTS)) {
    const messages = Object.entries<z.ZodType>(events).map(([type, payload]): [string, object] => [
      type,
      { headers: schemaOf(eventHeadersOf(type)), payload: schemaOf(payload) },
    ]);
    const ofEvents = channel(eventTopic(topic), Object.fromEntries(messages));
    operations[topic] = { action: 'send', channel: ofEvents };
  }
  for (const { topic, summary, type, status, answer } of COMMAND_KINDS) {
    const payload = { $ref: `#/components/schemas/${type.name}` };
    const replyPayload = z.union([
      z.object({ status: z.literal(status), body: answer }),
      z.object({ status: z.int().min(400), body: problemSchema }),
    ]);
    const reply = { headers: schemaOf(replyHeaders), payload: schemaOf(replyPayload) };
    operations[topic.name] = {
      action: 'receive',
      summary,
      channel: channel(topic, { command: { headers: schemaOf(requestHeaders), payload } }),
      reply: { channel: channel(replyTopicOf(topic.name), { reply }) },
    };
  }
  const types = COMMAND_KINDS.map(({ type }) => type);
  return {
    asyncapi: '3.0.0',
    info: { title: 'railseat', version: '1' },
    defaultContentType: 'application/json',
    channels,
    operations,
    components: { schemas: requestSchemasOf(app, types) },
  };
}

function schemaOf(schema: z.ZodType): object {
  const { $schema, ...rest } = z.toJSONSchema(schema, { target: 'draft-7', io: 'input' });
  return rest;
}
