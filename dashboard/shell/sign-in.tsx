import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { tokenIn } from '../api/sign-in-link.ts';
import { isRefused, signIn } from '../api/token.ts';

const REFUSED = 'The collector refused that token. It takes the read token, which is in the sign-in link.';
const UNREADABLE = 'That is neither a token nor a link that ends in #token=…';

export function SignIn(): VNode {
  const [text, setText] = useState('');
  const [problem, setProblem] = useState(isRefused.value ? REFUSED : '');

  function submit(event: Event): void {
    event.preventDefault();
    const token = tokenIn(text);
    if (token) signIn(token);
    else setProblem(UNREADABLE);
  }

  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src="/icon.svg" alt="" />
        <h1>Sign in to turnscope</h1>
        <p class="muted">Run this where the collector runs. It opens the dashboard, signed in.</p>
        <code class="quote">turnscope open</code>
        <label class="muted" for="token">
          Or paste a token, or the link from <code class="clip">turnscope open --print</code>
        </label>
        <div>
          <span class="field">
            <input
              id="token"
              type="password"
              autocomplete="off"
              value={text}
              onInput={({ currentTarget }) => setText(currentTarget.value)}
            />
          </span>
          <button type="submit" class="button">
            Sign in
          </button>
        </div>
        {problem && <p role="alert">{problem}</p>}
      </form>
    </main>
  );
}
