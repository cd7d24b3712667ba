import { applyDecorators, type INestApplication, Module, type Type } from '@nestjs/common';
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
import { problemSchema } from '@railseat/contracts';
import { z } from 'zod';

export function openApiSchemaOf(schema: z.ZodType): SchemaObject {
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

/** The schemas of request classes by name, which refer to each other in `#/components/schemas`. */
export function requestSchemasOf(app: INestApplication, types: Type[]): object {
  const options = { extraModels: types, include: [NoRoutes] };
  const document = SwaggerModule.createDocument(app, new DocumentBuilder().build(), options);
  return document.components?.schemas ?? {};
}

@Module({})
class NoRoutes {}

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
