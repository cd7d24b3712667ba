// Generates the client's types from the built services, and builds `railseat/client`.
import { cp, mkdir, readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import openapiTS, { astToString } from 'openapi-typescript';
import ts from 'typescript';

const SOURCE = 'libs/client/src';
const OUT = 'dist/client';

const require = createRequire(import.meta.url);
const { openApiOfModule } = require('../../dist/libs/http/src');
const modules = {
  ticket: require('../../dist/apps/ticket/src/ticket.module').TicketModule,
  order: require('../../dist/apps/order/src/order.module').OrderModule,
};

const BLOB = ts.factory.createTypeReferenceNode('Blob');
const options = {
  // A field with a default may be left out of a request.
  defaultNonNullable: false,
  transform: ({ format }) => (format === 'binary' ? BLOB : undefined),
};

await mkdir(`${SOURCE}/generated`, { recursive: true });
for (const [service, module] of Object.entries(modules)) {
  const types = await openapiTS(await openApiOfModule(module), options);
  await writeFile(`${SOURCE}/generated/${service}.d.ts`, astToString(types));
}

await build({ entryPoints: [`${SOURCE}/index.ts`], outfile: `${OUT}/index.mjs`, format: 'esm' });
await cp(`${SOURCE}/generated`, `${OUT}/generated`, { recursive: true });
const declarations = ts.transpileDeclaration(await readFile(`${SOURCE}/index.ts`, 'utf8'), {});
await writeFile(`${OUT}/index.d.mts`, declarations.outputText);
