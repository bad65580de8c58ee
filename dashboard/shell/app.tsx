import './shell.css';
import type { VNode } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { LocationProvider, lazy, Route, Router, useLocation } from 'preact-iso';
import { isSignedIn } from '../api/token.ts';
import { HistoryView } from '../history/history-view.tsx';
import { connection } from '../live/store.ts';
import { NowView } from '../now/now-view.tsx';
import { SessionView } from '../session/session-view.tsx';
import { SignalsView } from '../signals/signals-view.tsx';
import { ThreadView } from '../thread/thread-view.tsx';
import { TurnView } from '../turn/turn-view.tsx';
import { Empty } from '../ui/layout.tsx';
import { Toast } from '../ui/toast.tsx';
import { Banners, HealthLine } from './health.tsx';
import { SignIn } from './sign-in.tsx';
import { TopBar } from './top-bar.tsx';

// uPlot is as large as the rest of the page, and only this view needs it.
const LatencyView = lazy(() =>
  import('../latency/latency-view.tsx').then(
    (module) => module.LatencyView,
    () => ChartsMissing,
  ),
);

function ChartsMissing(): VNode {
  return <Empty title="Could not load the charts">The collector stopped or was upgraded. Reload the page.</Empty>;
}

function NotFound(): VNode {
  return (
    <Empty title="No such page">
      <a class="link" href="/">
        Go to Now
      </a>
    </Empty>
  );
}

/** A view that fails, as on an address with broken escapes, must not leave a blank or frozen page. */
function Guarded({ children }: { children: VNode }): VNode {
  const [error, reset] = useErrorBoundary((thrown) => console.error(thrown));
  const { url } = useLocation();
  useEffect(() => (error ? reset() : undefined), [url]);
  return error ? <Empty title="This page could not be shown">{String(error)}</Empty> : children;
}

/** Starts a view afresh for each id, so that nothing of one turn shows under another's address. */
const perId =
  (View: (props: { id: string }) => VNode) =>
  ({ id }: { id: string }): VNode => <View key={id} id={id} />;

const TurnPage = perId(TurnView);
const ThreadPage = perId(ThreadView);
const SessionPage = perId(SessionView);

export function App(): VNode {
  if (!isSignedIn.value) return <SignIn />;
  return (
    <LocationProvider>
      <TopBar />
      <main class="stack" data-connection={connection}>
        <Banners />
        <Guarded>
          <Router>
            <Route path="/" component={NowView} />
            <Route path="/history" component={HistoryView} />
            <Route path="/latency" component={LatencyView} />
            <Route path="/signals" component={SignalsView} />
            <Route path="/turns/:id" component={TurnPage} />
            <Route path="/threads/:id" component={ThreadPage} />
            <Route path="/sessions/:id" component={SessionPage} />
            <Route default component={NotFound} />
          </Router>
        </Guarded>
      </main>
      <HealthLine />
      <Toast />
    </LocationProvider>
  );
}
