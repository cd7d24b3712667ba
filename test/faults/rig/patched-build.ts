import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../../support';

const ROOT = join(__dirname, '../../..');

/** A file under `dist/apps/ticket/src`, text that it has exactly once, and what takes its place. */
export type Patch = readonly [file: string, text: RegExp, replacement: string];

/** Gives the path of a copy of `dist` with the patches made. */
export function patchedBuild(patches: readonly Patch[]) {
  const root = tempFolder();
  cpSync(join(ROOT, 'dist'), join(root, 'dist'), { recursive: true });
  for (const name of ['node_modules', 'package.json'])
    symlinkSync(join(ROOT, name), join(root, name));
  for (const [file, text, replacement] of patches) {
    const path = join(root, 'dist/apps/ticket/src', file);
    const source = readFileSync(path, 'utf8');
    const count = source.match(new RegExp(text, 'g'))?.length ?? 0;
    if (count !== 1) throw new Error(`${file} has ${text} ${count} times. Update the patch.`);
    writeFileSync(path, source.replace(text, replacement));
  }
  return join(root, 'dist');
}
