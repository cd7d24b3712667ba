import { copyFile, mkdir, rm } from 'node:fs/promises';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Progress, Run } from './cache';
import { findProgram, PROGRAMS } from './programs';

const COPY_JARS = 'org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies';

export interface JarRequest {
  readonly pom: string;
  /** Values for the POM's `${…}`. */
  readonly properties: Readonly<Record<string, string>>;
  readonly java: string;
}

/** Creates `home`, with all that a POM needs at run time in its folder `jars`. */
export async function fetchJars(
  home: string,
  { pom, properties, java }: JarRequest,
  run: Run,
  progress: Progress,
): Promise<void> {
  const maven = await findProgram(PROGRAMS.maven, progress);
  await mkdir(home);
  await copyFile(pom, join(home, 'pom.xml'));
  const downloads = join(home, 'downloads');
  const path = [dirname(java), process.env.PATH].join(delimiter);
  await run({
    file: maven,
    args: [
      '--batch-mode',
      COPY_JARS,
      `-Dmaven.repo.local=${downloads}`,
      ...Object.entries(properties).map(([name, value]) => `-D${name}=${value}`),
      '-DincludeScope=runtime',
      '-DoutputDirectory=jars',
    ],
    cwd: home,
    env: isAbsolute(java) ? { PATH: path, JAVA_HOME: undefined } : {},
  });
  await rm(downloads, { recursive: true });
}
