import type { VNode } from 'preact';
import { useWords } from '../language/language';
import { linkTo, type Route } from '../route';
import type { Train } from '../session/answers';
import { TrainFinder } from '../traveller/train-finder';
import { NavLink } from '../widgets/nav-link';
import { CachePage } from './cache-page';
import { RunPage } from './run-page';
import { TimetablePage } from './timetable-page';

const PAGES = ['runs', 'timetable', 'cache'] as const;

export function OperatorPage({ route: { path, query } }: { route: Route }): VNode {
  const words = useWords().operator;
  const current = PAGES.find((page) => path === `/operator/${page}`) ?? 'runs';
  const runId = query.get('runId');
  const openLink = (train: Train): VNode => (
    <div class="actions end">
      <a class="button" href={linkTo('/operator/run', { runId: train.runId })}>
        {words.open}
      </a>
    </div>
  );
  const pages = {
    runs: runId ? (
      <RunPage key={runId} runId={runId} />
    ) : (
      <TrainFinder path="/operator/runs" query={query} actionsOf={openLink} />
    ),
    timetable: <TimetablePage />,
    cache: <CachePage />,
  };
  return (
    <>
      <nav class="tabs">
        {PAGES.map((page) => (
          <NavLink key={page} path={`/operator/${page}`} current={page === current}>
            {words.pages[page]}
          </NavLink>
        ))}
      </nav>
      {pages[current]}
    </>
  );
}
