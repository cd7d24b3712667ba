import { z } from 'zod';

export class SettingsError extends Error {}

const MIN_SECRET_LENGTH = 32;

/** Schemas for the kinds of value that settings take. */
export const setting = {
  integer: (min: number, max: number) => z.coerce.number().int().min(min).max(max),
  port: () => z.coerce.number().int().min(1).max(65_535),
  flag: () => z.stringbool(),
  origin: () =>
    z
      .url({ protocol: /^https?$/, abort: true })
      .refine(
        (url) => new URL(url).origin === url,
        'must be an origin, as https://rail.example is',
      ),
  secret: () => z.string().min(MIN_SECRET_LENGTH),
  list: <Item extends z.ZodType<unknown, string>>(item: Item) =>
    z
      .string()
      .transform((text) => text.split(',').map((part) => part.trim()))
      .pipe(z.array<z.ZodType<z.output<Item>, string>>(item as z.ZodType<z.output<Item>, string>)),
};

/** Reads `{ holdSeconds: … }` from `RAILSEAT_HOLD_SECONDS`. An empty variable counts as unset. */
export function readSettings<Shape extends z.ZodRawShape>(
  shape: Shape,
  env: NodeJS.ProcessEnv = process.env,
): z.output<z.ZodObject<Shape>> {
  const given = Object.keys(shape).map((key) => [key, env[variableOf(key)] || undefined]);
  const result = z.object(shape).safeParse(Object.fromEntries(given));
  if (result.success) return result.data;
  const faults = result.error.issues.map(({ path, message }) => {
    const variable = variableOf(String(path[0]));
    return env[variable] ? `${variable}: ${message}` : `${variable} is not set`;
  });
  throw new SettingsError(faults.join('; '));
}

function variableOf(key: string): string {
  return `RAILSEAT_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}
