import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useWords } from '../language/language';
import { bodyOf, type Run } from '../session/answers';
import { LIVE_INTERVAL_MS, useAction, useLoad } from '../session/calls';
import { randomId, useSession } from '../session/session';
import { Check, Form, Select, TextField } from '../widgets/form';
import { Failure } from '../widgets/status';

interface Block {
  readonly coach: string;
  readonly seats?: string[];
  readonly fromStop: number;
  readonly toStop: number;
}

interface Props {
  readonly run: Run;
  readonly coaches: readonly string[];
  readonly onChange: () => void;
}

export function Blocks({ run: { runId, stops }, coaches, onChange }: Props): VNode {
  const words = useWords();
  const { ticket } = useSession();
  const { run, busy, error } = useAction();
  const controls = useLoad(
    runId,
    () => bodyOf(ticket.GET('/v1/admin/runs', { params: { query: { runId } } })),
    LIVE_INTERVAL_MS,
  );
  const act = (kind: 'block' | 'unblock', fields: Block): void =>
    run(async () => {
      const params = { header: { 'Idempotency-Key': randomId() } };
      const body = { runId, ...fields };
      await bodyOf(ticket.POST(`/v1/admin/actions/${kind}`, { params, body }));
      controls.refresh();
      onChange();
    });
  return (
    <section class="card stack" aria-label={words.blocks.title} aria-busy={busy}>
      <h2>{words.blocks.title}</h2>
      <BlockForm stops={stops} coaches={coaches} onSubmit={(fields) => act('block', fields)} />
      <Failure error={error ?? controls.error} />
      {controls.value?.runs[0]?.blocks.map((block) => (
        <div class="heading block">
          <span>
            <strong>{words.coach(block.coach)}</strong> · {stops[block.fromStop]?.station} →{' '}
            {stops[block.toStop]?.station} <span class="quiet">{block.seats?.join(' ')}</span>
          </span>
          <button onClick={() => act('unblock', block)}>{words.blocks.unblock}</button>
        </div>
      ))}
    </section>
  );
}

interface FormProps extends Pick<Run, 'stops'>, Pick<Props, 'coaches'> {
  readonly onSubmit: (fields: Block & { reason?: string; whenSold: 'move' | 'refuse' }) => void;
}

function BlockForm({ stops, coaches, onSubmit }: FormProps): VNode {
  const { blocks: words, search } = useWords();
  const [coach, setCoach] = useState(coaches[0] ?? '');
  const [names, setNames] = useState('');
  const [fromStop, setFromStop] = useState(0);
  const [toStop, setToStop] = useState(stops.length - 1);
  const [reason, setReason] = useState('');
  const [moves, setMoves] = useState(false);
  const submit = (): void =>
    onSubmit({
      coach,
      seats: names.match(/[^\s,，、]+/g) ?? undefined,
      fromStop,
      toStop,
      reason: reason.trim() || undefined,
      whenSold: moves ? 'move' : 'refuse',
    });
  const stations = stops.map(({ stop, station }) => ({ value: stop, text: station }));
  const coachOptions = coaches.map((value) => ({ value, text: value }));
  return (
    <Form class="stack" onSubmit={submit}>
      <div class="fields">
        <Select label={words.coach} options={coachOptions} value={coach} onChange={setCoach} />
        <TextField
          label={words.seats}
          placeholder={words.seatsHint}
          value={names}
          onChange={setNames}
        />
        <Select
          label={search.from}
          options={stations.slice(0, -1)}
          value={fromStop}
          onChange={setFromStop}
        />
        <Select label={search.to} options={stations.slice(1)} value={toStop} onChange={setToStop} />
        <TextField label={words.reason} value={reason} onChange={setReason} />
      </div>
      <div class="heading">
        <Check label={words.move} value={moves} onChange={setMoves} />
        <button class="primary">{words.submit}</button>
      </div>
    </Form>
  );
}
