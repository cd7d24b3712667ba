import { databaseNameOf, type Service } from '@railseat/mysql';
import { type Finding, judge } from './finding';

export type Query = <Row>(sql: string, values?: unknown[]) => Promise<Row[]>;

const OWNER = ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'CREATE', 'ALTER', 'INDEX', 'DROP'];
const EVERYWHERE = '*';
/** A line of `SHOW GRANTS` about a whole database, or all of them. */
const GRANT_LINE = /^(GRANT|REVOKE) (.+) ON (?:\*|[`"](.+)[`"])\.\* (?:TO|FROM) /;

function needsOf(service: Service): [database: string, privileges: string[]][] {
  if (service !== 'relay') return [[databaseNameOf(service), OWNER]];
  return [
    [databaseNameOf('relay'), OWNER],
    [databaseNameOf('ticket'), ['SELECT']],
    [databaseNameOf('order'), ['SELECT']],
    [EVERYWHERE, ['REPLICATION SLAVE']],
  ];
}

/** Reads the grants, and so tries no write. */
export async function judgeGrants(query: Query, service: Service): Promise<Finding> {
  const [session] = await query<{ account: string }>('SELECT CURRENT_USER() AS account');
  const account = `'${session?.account.replace(/@(?=[^@]*$)/, "'@'") ?? ''}'`;
  const statements: string[] = [];
  for (const [database, needed] of needsOf(service)) {
    const held = await privilegesOn(query, database);
    const missing = needed.filter((privilege) => !held.has(privilege));
    if (missing.length > 0) {
      statements.push(`GRANT ${missing.join(', ')} ON ${database}.* TO ${account};`);
    }
  }
  const advice = `Run: ${statements.join(' ')}`;
  return judge(`grants for ${service}`, account, statements.length === 0, ['fault', advice]);
}

async function privilegesOn(query: Query, database: string): Promise<Set<string>> {
  const held = new Set<string>();
  for (const row of await query<Record<string, string>>('SHOW GRANTS')) {
    const [, verb, list, pattern = '%'] = GRANT_LINE.exec(Object.values(row).join()) ?? [];
    if (list === undefined) continue;
    const [match] = await query<{ applies: number }>('SELECT ? LIKE ? AS applies', [
      database,
      pattern,
    ]);
    if (!match?.applies) continue;
    for (const privilege of list === 'ALL PRIVILEGES' ? OWNER : list.split(', ')) {
      if (verb === 'GRANT') held.add(privilege);
      else held.delete(privilege);
    }
  }
  return held;
}
