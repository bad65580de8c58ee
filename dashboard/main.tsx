import './ui/theme.css';
import './ui/base.css';
import { effect } from '@preact/signals';
import { render } from 'preact';
import { isSignedIn, token, watchForSignIn } from './api/token.ts';
import { runClock } from './live/clock.ts';
import { goLive } from './live/go-live.ts';
import { App } from './shell/app.tsx';

watchForSignIn();
runClock();
effect(() => (token.value && isSignedIn.value ? goLive() : undefined));
render(<App />, document.body);
