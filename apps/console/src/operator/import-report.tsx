import type { VNode } from 'preact';
import { useWords } from '../language/language';
import type { ImportReport } from './answers';

const MAX_NAMES_SHOWN = 12;
const CHANGES = ['added', 'changed', 'removed'] as const;

export function ImportReportCard({ report }: { report: ImportReport }): VNode {
  const words = useWords().timetable;
  const { faults, notes } = report;
  const faultLines = faults.items.map(({ file, row, train, reason }) => {
    const place = [file, row !== undefined && words.row(row), train].filter(Boolean).join(' · ');
    return [place, reason] as const;
  });
  return (
    <section class="card stack" aria-live="polite">
      <h2>{report.published ? words.published(report.revision) : words.wouldChange}</h2>
      <div class="scroller">
        <table class="list">
          <thead>
            <tr>
              <td />
              {[...CHANGES, 'unchanged' as const].map((change) => (
                <th scope="col">{words.changes[change]}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {(['trains', 'stations', 'consists'] as const).map((kind) => (
              <tr>
                <th scope="row">{words.kinds[kind]}</th>
                {CHANGES.map((change) => (
                  <Names {...report[kind][change]} />
                ))}
                <td>{report[kind].unchanged}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <Findings title={words.faults} count={faults.count} lines={faultLines} />
      {(['stranded', 'disrupted'] as const).map((fate) => (
        <Findings
          title={words[fate]}
          count={report[fate].count}
          lines={report[fate].items.map(({ train, date, orderId, reason }) => [
            `${train} · ${date} · ${orderId}`,
            reason,
          ])}
        />
      ))}
      <Findings
        title={words.notes}
        count={notes.length}
        lines={notes.map(({ code, message }) => [code, message])}
      />
    </section>
  );
}

function Names({ count, items }: { count: number; items: readonly string[] }): VNode {
  const { more } = useWords().timetable;
  return (
    <td>
      <strong>{count}</strong>{' '}
      <small class="quiet">
        {items.slice(0, MAX_NAMES_SHOWN).join(', ')}{' '}
        {count > MAX_NAMES_SHOWN && more(count - MAX_NAMES_SHOWN)}
      </small>
    </td>
  );
}

interface FindingsProps {
  readonly title: string;
  readonly count: number;
  readonly lines: readonly (readonly [subject: string, text: string])[];
}

function Findings({ title, count, lines }: FindingsProps): VNode | null {
  const { more } = useWords().timetable;
  if (count === 0) return null;
  return (
    <details open>
      <summary>
        {title} <span class="badge">{count}</span>
      </summary>
      <ul class="findings" tabIndex={0}>
        {lines.map(([subject, text]) => (
          <li>
            <span class="quiet">{subject}</span> <span lang="en">{text}</span>
          </li>
        ))}
        {count > lines.length && <li class="quiet">{more(count - lines.length)}</li>}
      </ul>
    </details>
  );
}
