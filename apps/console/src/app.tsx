import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { useLanguage, useWords, WordsContext } from './language/language';
import { OperatorPage } from './operator/operator-page';
import { linkTo, type Route, useRoute } from './route';
import { useLoad } from './session/calls';
import { openSession, SessionContext } from './session/session';
import { SignedIn, SignOut } from './session/sign-in';
import { BookingPage } from './traveller/booking-page';
import { OrderPage, OrdersPage } from './traveller/order-pages';
import { SearchPage } from './traveller/search-page';
import { Status } from './widgets/status';
import { NavLink } from './widgets/nav-link';

type Section = 'search' | 'orders' | 'operator';

function sectionOf({ path }: Route): Section {
  if (path.startsWith('/operator')) return 'operator';
  return path.startsWith('/order') ? 'orders' : 'search';
}

export function App(): VNode {
  const { words, switchLanguage } = useLanguage();
  const route = useRoute();
  const session = useLoad('session', openSession);
  const main = useRef<HTMLElement>(null);
  const section = sectionOf(route);
  const bringsToken = route.query.has('token');
  useEffect(() => {
    if (bringsToken && session.value) session.refresh();
  }, [bringsToken]);
  // The link that had the focus has gone with its page.
  useEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [route.path]);

  return (
    <WordsContext.Provider value={words}>
      <SessionContext.Provider value={session.value}>
        <header class="masthead">
          <a class="brand" href={linkTo('/')}>
            <img src="icon.svg" alt="" width="28" height="28" />
            railseat
          </a>
          <Sections current={section} />
          {session.value && <SignOut role={section === 'operator' ? 'operator' : 'traveller'} />}
          <button lang={words.other.locale} onClick={switchLanguage}>
            {words.other.name}
          </button>
        </header>
        <main ref={main} tabIndex={-1} class="stack">
          <Status of={session} />
          {session.value && <Page route={route} />}
        </main>
      </SessionContext.Provider>
    </WordsContext.Provider>
  );
}

function Sections({ current }: { current: Section }): VNode {
  const { sections } = useWords();
  return (
    <nav>
      {(['search', 'orders', 'operator'] as const).map((section) => (
        <NavLink key={section} path={`/${section}`} current={section === current}>
          {sections[section]}
        </NavLink>
      ))}
    </nav>
  );
}

function Page({ route }: { route: Route }): VNode {
  const { path, query } = route;
  if (sectionOf(route) === 'operator') {
    return (
      <SignedIn as="operator">
        <OperatorPage route={route} />
      </SignedIn>
    );
  }
  const personalPages: Readonly<Record<string, VNode>> = {
    '/book': <BookingPage key={query.toString()} query={query} />,
    '/order': <OrderPage key={query.toString()} id={query.get('id') ?? ''} />,
    '/orders': <OrdersPage cursor={query.get('cursor') ?? undefined} />,
  };
  const page = personalPages[path];
  return page ? <SignedIn as="traveller">{page}</SignedIn> : <SearchPage query={query} />;
}
