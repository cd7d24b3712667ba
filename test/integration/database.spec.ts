import { Database, openDataSource, Pruner, type Session } from '@railseat/mysql';
import { Clock, Unavailable } from '@railseat/runtime';
import { orderSchema } from '../../apps/order/src/schema';
import { ticketSchema } from '../../apps/ticket/src/schema';
import { eventually, startServers } from '../support';

let database: Database;

beforeAll(async () => {
  Object.assign(process.env, (await startServers('mysql')).env);
  database = new Database(await openDataSource(ticketSchema));
  await database.write('CREATE DATABASE scratch');
  await database.write('CREATE TABLE scratch.notes (id int PRIMARY KEY, note text)');
});

afterAll(() => database.onApplicationShutdown());

beforeEach(() => database.write('DELETE FROM scratch.notes'));

const add = (session: Session, id: number, note = '') =>
  session.write('INSERT INTO scratch.notes VALUES (?, ?)', [id, note]);
const notes = (sql: Session | Database = database) =>
  sql.rows('SELECT id, note FROM scratch.notes ORDER BY id');

it.each([ticketSchema, orderSchema])(
  'migrates the database of $service to what the entities say',
  async (schema) => {
    const dataSource = await openDataSource(schema);
    const { upQueries } = await dataSource.driver.createSchemaBuilder().log();
    await dataSource.destroy();
    expect(upQueries.map(({ query }) => query)).toEqual([]);
  },
);

it('rolls back a transaction that passes its deadline, and goes on working', async () => {
  const stalled = database.transaction(
    async (session) => {
      await add(session, 1);
      await session.write('DO SLEEP(2)');
    },
    { timeoutMs: 200 },
  );
  await expect(stalled).rejects.toThrow(Unavailable);
  expect(await eventually(() => database.rows('TABLE scratch.notes FOR UPDATE'))).toEqual([]);
});

describe('deferred writes', () => {
  const deferring = <T>(work: (session: Session) => Promise<T>) =>
    database.transaction((session) => {
      session.deferWrites();
      return work(session);
    });

  it('are seen by the next read, and by others only after the commit', async () => {
    await deferring(async (session) => {
      await add(session, 1);
      expect(await notes(session)).toEqual([{ id: 1, note: '' }]);
      expect(await notes()).toEqual([]);
      await add(session, 2);
    });
    expect(await notes()).toHaveLength(2);
  });

  it('commit nothing when one of them fails', async () => {
    const clashing = deferring(async (session) => {
      for (const id of [1, 2, 1, 3]) await add(session, id);
    });
    await expect(clashing).rejects.toMatchObject({ code: 'ER_DUP_ENTRY' });
    expect(await notes()).toEqual([]);
  });

  it('are dropped when the work throws, and the connection then writes at once', async () => {
    await database.session(async (session) => {
      const failing = session.transaction(async () => {
        session.deferWrites();
        await add(session, 1);
        throw new Error('no');
      });
      await expect(failing).rejects.toThrow('no');
      await add(session, 2);
      expect(await notes()).toEqual([{ id: 2, note: '' }]);
    });
  });

  it('keep text that looks like SQL as text', async () => {
    const texts = ['?', '??', "'); DELETE FROM scratch.notes; -- ", "\\'; COMMIT; #", '\\', '/*'];
    await deferring(async (session) => {
      for (const [id, text] of texts.entries()) await add(session, id, text);
    });
    expect(await notes()).toEqual(texts.map((note, id) => ({ id, note })));
  });
});

it('has copies share a pass of pruning, with no step taken twice or left out', async () => {
  const steps: number[] = [];
  const step = (after: string) => {
    steps.push(Number(after));
    return Promise.resolve(after === '19' ? undefined : String(Number(after) + 1));
  };
  const copies = [1, 2, 3].map(() => new Pruner(database, new Clock()));
  for (const copy of copies) copy.add({ name: 'counting', passEveryMs: 86_400_000, step });
  await Promise.all(copies.map((copy) => copy.onApplicationBootstrap()));
  await eventually(() => steps.includes(19));
  await Promise.all(copies.map((copy) => copy.onModuleDestroy()));
  expect(steps).toEqual(Array.from({ length: 20 }, (_, n) => n));
});
