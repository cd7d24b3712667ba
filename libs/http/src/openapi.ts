import { applyDecorators, type INestApplication, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import {
  ApiBody,
  ApiOperation,
  ApiResponse,
  DocumentBuilder,
  type OpenAPIObject,
  type SchemaObject,
  SwaggerModule,
} from '@nestjs/swagger';
import { PROBLEMS } from '@railseat/contracts';
import { z } from 'zod';

const problemSchema = z.looseObject({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(PROBLEMS)),
  detail: z.string(),
  errors: z.array(z.object({ pointer: z.string(), detail: z.string() })).optional(),
});

function openApiSchemaOf(schema: z.ZodType): SchemaObject {
  const options = { target: 'openapi-3.0', io: 'input', unrepresentable: 'any' } as const;
  return z.toJSONSchema(schema, options) as SchemaObject;
}

/** Documents a route: what it does, what it answers, and that anything else is a problem. */
export function Answers(summary: string, body?: z.ZodType, status = 200): MethodDecorator {
  return applyDecorators(
    ApiOperation({ summary }),
    ApiResponse({ status, description: 'Success', ...(body && { schema: openApiSchemaOf(body) }) }),
    ApiResponse({
      status: 'default',
      description: 'A problem',
      content: { 'application/problem+json': { schema: openApiSchemaOf(problemSchema) } },
    }),
  );
}

/** Documents a body that a zod schema checks. A request class documents itself. */
export function Takes(body: z.ZodType): MethodDecorator {
  return ApiBody({ schema: openApiSchemaOf(body) });
}

function openApiOf(app: INestApplication, title: string): OpenAPIObject {
  const config = new DocumentBuilder().setTitle(title).setVersion('1').addBearerAuth().build();
  return SwaggerModule.createDocument(app, config);
}

/** Needs no server and no settings: in a preview, Nest constructs nothing. */
export async function openApiOfModule(module: Type): Promise<OpenAPIObject> {
  const adapter = new FastifyAdapter();
  const app = await NestFactory.create(module, adapter, { preview: true, logger: ['error'] });
  return openApiOf(app, module.name);
}

export function serveOpenApi(app: INestApplication, title: string): void {
  SwaggerModule.setup('docs', app, () => openApiOf(app, title), {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: title,
    swaggerOptions: { validatorUrl: null },
  });
}
