import type { Command } from 'commander';

interface Entry {
  readonly summary: string;
  /** Only the command that is asked for is loaded, which keeps start-up quick. */
  readonly load: () => Promise<{ define: (command: Command) => void }>;
}

export const COMMANDS: Readonly<Record<string, Entry>> = {
  dev: { summary: 'run the whole stack on this machine', load: () => import('./dev.js') },
  search: { summary: 'list trains, fares and seats left', load: () => import('./search.js') },
  book: { summary: 'order tickets', load: () => import('./book.js') },
  import: { summary: 'import a timetable file', load: () => import('./import.js') },
  export: { summary: 'write the timetable as JSON', load: () => import('./export.js') },
  operator: {
    summary: 'block seats, stop sale, set quotas, swap or cancel a run, and look things up',
    load: () => import('./operator.js'),
  },
  token: { summary: 'make a bearer token', load: () => import('./token.js') },
  audit: {
    summary: 'compare orders, holds, seat masks and Redis',
    load: () => import('./audit.js'),
  },
  warm: { summary: 'load the runs on sale into Redis', load: () => import('./warm.js') },
  doctor: {
    summary: 'check MySQL, Redis, Kafka and the secrets',
    load: () => import('./doctor.js'),
  },
  'dead-letters': {
    summary: 'list or replay the Kafka commands that could not be served',
    load: () => import('./dead-letters.js'),
  },
  migrate: { summary: 'create or update the databases', load: () => import('./migrate.js') },
  serve: { summary: 'run one service in the foreground', load: () => import('./serve.js') },
  sample: { summary: 'load the sample timetable', load: () => import('./sample.js') },
  bench: { summary: 'measure throughput and latency', load: () => import('./bench.js') },
  setup: { summary: 'install the local servers and exit', load: () => import('./setup.js') },
};
