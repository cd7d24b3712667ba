import { applyDecorators, Controller, Post, Req, Res } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { ApiBody, ApiConsumes, ApiQuery, ApiTags } from '@nestjs/swagger';
import {
  type ImportLine,
  importReportSchema,
  invalid,
  isRefusal,
  NDJSON,
  problemOf,
  refuse,
} from '@railseat/contracts';
import { Access, Answers, RefusalException, refusalOf } from '@railseat/http';
import { issueErrors } from '@railseat/timetable';
import { MAX_FILE_BYTES } from '@railseat/timetable-files';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { PassThrough } from 'node:stream';
import { Importer, importOptionsSchema } from './importer';

const IMPORTS_PATH = '/v1/admin/imports';
/** A label of our own, so that no other route starts to take raw bodies. */
const UPLOAD_TYPE = 'application/vnd.railseat.upload';

const TakesFile = applyDecorators(
  ApiConsumes('application/octet-stream'),
  ApiBody({ schema: { type: 'string', format: 'binary' } }),
  ...Object.entries(importOptionsSchema.shape).map(([name, { description }]) =>
    ApiQuery({ name, description, required: false, type: String }),
  ),
);

@ApiTags('timetable')
@Controller()
export class ImportsController {
  constructor(
    private readonly importer: Importer,
    { httpAdapter }: HttpAdapterHost,
  ) {
    takeAnyBodyAsBytes(httpAdapter.getInstance<FastifyInstance>());
  }

  @Post(IMPORTS_PATH)
  @Access('admin', { bodyLimitBytes: MAX_FILE_BYTES })
  @TakesFile
  @Answers(`Import a file. Accept ${NDJSON} to be sent progress lines`, importReportSchema)
  async import(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    const options = importOptionsSchema.safeParse({ ...(request.query as object) });
    if (!options.success) throw new RefusalException(invalid([...issueErrors(options.error)]));
    const bytes = request.body;
    if (!(bytes instanceof Uint8Array) || bytes.length === 0) {
      throw new RefusalException(invalid([{ pointer: '', detail: 'Send the file as the body' }]));
    }

    // An admin who hangs up has changed their mind.
    const hangUp = new AbortController();
    reply.raw.once('close', () => hangUp.abort());
    const lines = request.headers.accept?.includes(NDJSON) ? new PassThrough() : undefined;
    const write = (line: ImportLine): void => void lines?.write(`${JSON.stringify(line)}\n`);
    const { signal } = hangUp;
    const importing = this.importer
      .start({
        bytes,
        options: options.data,
        signal,
        onProgress: (progress) => write({ progress }),
      })
      .catch((error: unknown) =>
        signal.aborted ? refuse('unavailable', 'The import was called off') : refusalOf(error),
      );
    if (!lines) return void reply.code(200).send(await importing);

    void reply.code(200).type(NDJSON).send(lines);
    const result = await importing;
    write(isRefusal(result) ? { problem: problemOf(result) } : { report: result });
    lines.end();
  }
}

/** The reader tells a file's format from its bytes, and JSON must not be parsed in this process. */
function takeAnyBodyAsBytes(fastify: FastifyInstance): void {
  fastify.addContentTypeParser(UPLOAD_TYPE, { parseAs: 'buffer' }, (_, body, done) =>
    done(null, body),
  );
  fastify.addHook('onRoute', (route) => {
    if (route.url !== IMPORTS_PATH) return;
    route.preParsing = ({ headers }, _, payload, done) => {
      if (headers['content-type']?.startsWith('multipart/')) {
        const detail = 'Send the file itself as the body, as curl --data-binary does';
        done(new RefusalException(refuse('unsupported-media-type', detail)));
      } else {
        headers['content-type'] = UPLOAD_TYPE;
        done(null, payload);
      }
    };
  });
}
