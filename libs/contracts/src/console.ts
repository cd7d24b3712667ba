import { z } from 'zod';

export const consoleSetupSchema = z.object({
  now: z.iso.datetime().describe("The time by the services' clock"),
  orderUrl: z.string().optional().describe('Missing when the order API is on the same origin'),
  demoUrl: z.string().optional().describe('Given only under `railseat dev`'),
});
export type ConsoleSetup = z.infer<typeof consoleSetupSchema>;
