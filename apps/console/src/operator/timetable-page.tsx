import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useWords } from '../language/language';
import { bodyOf, ProblemError } from '../session/answers';
import { useAction } from '../session/calls';
import { useSession } from '../session/session';
import { Check, Field, Form, TextField } from '../widgets/form';
import { Failure } from '../widgets/status';
import type { ImportReport } from './answers';
import { ImportReportCard } from './import-report';

const OPTION_EXAMPLES = [
  ['consist', 'CR400-8'],
  ['rate', '0.46'],
  ['currency', 'CNY'],
  ['timeZone', 'Asia/Shanghai'],
  ['from', 'YYYY-MM-DD'],
  ['to', 'YYYY-MM-DD'],
] as const;
const FLAGS = ['skipInvalid', 'replace'] as const;

type Option = (typeof OPTION_EXAMPLES)[number][0] | (typeof FLAGS)[number];

interface Upload {
  readonly file?: File;
  readonly options: Partial<Record<Option, string>>;
}

export function TimetablePage(): VNode {
  const words = useWords().timetable;
  const { ticket } = useSession();
  const [upload, setUpload] = useState<Upload>({ options: {} });
  const [answer, setAnswer] = useState<{ to: Upload; report?: ImportReport }>();
  const { run, busy, error } = useAction();
  const { file, options } = upload;
  // Only what the last dry run was about can be published.
  const report = answer?.to === upload ? answer.report : undefined;

  const send = async (dryRun: boolean): Promise<void> => {
    if (!file) return;
    const query = { ...options, filename: file.name, dryRun: String(dryRun) };
    const request = { params: { query }, body: file, bodySerializer: () => file };
    try {
      setAnswer({ to: upload, report: await bodyOf(ticket.POST('/v1/admin/imports', request)) });
    } catch (refusal) {
      const carried = refusal instanceof ProblemError ? refusal.problem.report : undefined;
      setAnswer({ to: upload, report: carried as ImportReport | undefined });
      throw refusal;
    }
  };
  const set = (option: Option, value: string): void =>
    setUpload({ file, options: { ...options, [option]: value || undefined } });

  return (
    <>
      <Form class="card stack" onSubmit={() => run(() => send(true))}>
        <h2>{words.title}</h2>
        <Field label={words.file}>
          <input
            type="file"
            required
            onChange={(event) => setUpload({ options, file: event.currentTarget.files?.[0] })}
          />
        </Field>
        <fieldset class="fields">
          <legend>{words.supply}</legend>
          {OPTION_EXAMPLES.map(([option, example]) => (
            <TextField
              label={words.options[option]}
              placeholder={example}
              value={options[option] ?? ''}
              onChange={(value) => set(option, value)}
            />
          ))}
        </fieldset>
        <div class="heading" aria-busy={busy}>
          <div class="actions">
            {FLAGS.map((flag) => (
              <Check
                label={words.flags[flag]}
                value={options[flag] === 'true'}
                onChange={(isSet) => set(flag, String(isSet))}
              />
            ))}
          </div>
          <button>{words.check}</button>
          <button
            type="button"
            class="primary"
            disabled={!report?.dryRun || error !== undefined}
            onClick={() => run(() => send(false))}
          >
            {words.publish}
          </button>
        </div>
      </Form>
      <Failure error={error} />
      {report && <ImportReportCard report={report} />}
    </>
  );
}
