// The sessions that the demo plays side by side.
import approvalAccepted from '../../test/fixtures/recordings/0.177.4/approval-accepted.jsonl';
import approvalDeclined from '../../test/fixtures/recordings/0.177.4/approval-declined.jsonl';
import approvalStringId from '../../test/fixtures/recordings/0.177.4/approval-string-id.jsonl';
import approvalUnanswered from '../../test/fixtures/recordings/0.177.4/approval-unanswered.jsonl';
import codingTurn from '../../test/fixtures/recordings/0.177.4/coding-turn.jsonl';
import compaction from '../../test/fixtures/recordings/0.177.4/compaction.jsonl';
import concurrentThreads from '../../test/fixtures/recordings/0.177.4/concurrent-threads.jsonl';
import fileChangeApproval from '../../test/fixtures/recordings/0.177.4/file-change-approval.jsonl';
import interruptStreaming from '../../test/fixtures/recordings/0.177.4/interrupt-streaming.jsonl';
import mcpTool from '../../test/fixtures/recordings/0.177.4/mcp-tool.jsonl';
import model500Persistent from '../../test/fixtures/recordings/0.177.4/model-500-persistent.jsonl';
import model500Retry from '../../test/fixtures/recordings/0.177.4/model-500-retry.jsonl';
import multiTurn from '../../test/fixtures/recordings/0.177.4/multi-turn.jsonl';
import rateLimits from '../../test/fixtures/recordings/0.177.4/rate-limits.jsonl';
import review from '../../test/fixtures/recordings/0.177.4/review.jsonl';
import subagentApproval from '../../test/fixtures/recordings/0.177.4/subagent-approval.jsonl';
import userInput from '../../test/fixtures/recordings/0.177.4/user-input.jsonl';
import busyChild from '../../test/fixtures/recordings/hard-cases/busy-child.jsonl';
import devServer from '../../test/fixtures/recordings/hard-cases/dev-server.jsonl';
import editAndTest from '../../test/fixtures/recordings/hard-cases/edit-and-test.jsonl';
import polledBuild from '../../test/fixtures/recordings/hard-cases/polled-build.jsonl';
import overload from '../../test/fixtures/recordings/transport/overload-ws-0.177.4.jsonl';
import type { Scene, Setting } from './scene.ts';

export type SampleSession = Setting & {
  label?: string;
  scenes: Scene[];
  /** After the last scene it stays as it is, instead of closing and starting over. */
  staysOpen?: boolean;
};

const EXPLAIN = 'What does total() in src/cart.js do?';
const CHECK = 'Check which Node version this project runs on.';
const DELEGATE = 'Have a sub-agent look into the test setup.';

const asking = (prompt: string, command: string, reason: string): Scene['reword'] => ({
  [CHECK]: prompt,
  'node --version': command,
  'May I run node outside the sandbox to read its version?': reason,
});

export const SAMPLE_SESSIONS: SampleSession[] = [
  {
    client: 'codex_vscode',
    project: 'storefront',
    branch: 'fix/cart-totals',
    model: 'gpt-5.5',
    label: 'SHOP-412',
    scenes: [
      { recording: codingTurn, threadName: 'Fix the cart totals', slowdown: 4, tokenFactor: 18 },
      { recording: review, threadName: 'Review the pricing change', slowdown: 6, tokenFactor: 3 },
      { recording: fileChangeApproval, threadName: 'Respect quantities', slowdown: 5, tokenFactor: 4 },
    ],
  },
  {
    client: 'codex_vscode',
    project: 'billing-api',
    branch: 'feature/invoice-export',
    model: 'gpt-5.5',
    staysOpen: true,
    scenes: [
      {
        recording: approvalUnanswered,
        threadName: 'Add the invoice table',
        tokenFactor: 5,
        reword: asking(
          'Add an invoices table and migrate the staging database.',
          'npm run migrate -- --env staging',
          'May I reach the staging database?',
        ),
      },
    ],
  },
  {
    client: 'release_bot',
    project: 'design-system',
    branch: 'release/4.2',
    model: 'gpt-5.4',
    label: 'release-4.2',
    staysOpen: true,
    scenes: [
      {
        recording: approvalStringId,
        threadName: 'Cut the 4.2 release',
        reword: asking(
          'Bump the version and check that the package is ready to publish.',
          'npm publish --dry-run',
          'May I use the network for a dry run?',
        ),
      },
    ],
  },
  {
    client: 'agent_runner',
    project: 'search-service',
    branch: 'chore/flaky-tests',
    model: 'gpt-5.3-codex',
    label: 'SRCH-88',
    scenes: [
      {
        recording: busyChild,
        threadName: 'Track down flaky tests',
        slowdown: 2,
        tokenFactor: 3,
        reword: {
          [DELEGATE]: 'Have a sub-agent find out which tests are flaky.',
          '-c true': "-c 'npm test -- --repeat 20'",
        },
      },
      { recording: subagentApproval, threadName: 'Audit the test setup', slowdown: 3, tokenFactor: 2 },
      {
        recording: editAndTest,
        threadName: 'Get the ranking tests to pass',
        slowdown: 8,
        tokenFactor: 6,
        reword: { '"Fix"': '"Keep going until the ranking tests pass."', 'test -f f6.txt': 'npm test -- ranking' },
      },
    ],
  },
  {
    client: 'ci_worker',
    project: 'data-pipeline',
    branch: 'main',
    model: 'gpt-5.4-mini',
    label: 'nightly',
    scenes: [
      { recording: concurrentThreads },
      { recording: overload },
      {
        recording: polledBuild,
        threadName: 'Nightly build',
        slowdown: 2,
        reword: { '"Build"': '"Build the release bundle."', 'sleep 13; echo ok': 'make release' },
      },
      { recording: multiTurn, slowdown: 4, tokenFactor: 2 },
      {
        recording: compaction,
        slowdown: 6,
        tokenFactor: 9,
        reword: { [EXPLAIN]: 'Summarise what changed this week.' },
      },
    ],
  },
  {
    client: 'agent_runner',
    project: 'mobile-app',
    branch: 'feature/offline-mode',
    model: 'gpt-5.4',
    label: 'APP-1031',
    scenes: [
      {
        recording: rateLimits,
        threadName: 'Plan offline mode',
        slowdown: 2,
        tokenFactor: 4,
        reword: { [EXPLAIN]: 'How does the app sync its basket today?', 'Now fix it.': 'Make that work offline.' },
      },
      {
        recording: model500Retry,
        threadName: 'Cache product images',
        slowdown: 5,
        tokenFactor: 2,
        reword: { [EXPLAIN]: 'Where should product images be cached?' },
      },
      { recording: userInput, threadName: 'Round the totals', slowdown: 5, tokenFactor: 3 },
      {
        recording: model500Persistent,
        threadName: 'Queue failed requests',
        slowdown: 3,
        reword: { [EXPLAIN]: 'Queue requests that fail and send them later.' },
      },
    ],
  },
  {
    client: 'codex_vscode',
    project: 'docs-site',
    branch: 'docs/pricing-guide',
    model: 'gpt-5.4-mini',
    scenes: [
      { recording: mcpTool, threadName: 'Check the rounding rules', tokenFactor: 2 },
      {
        recording: approvalAccepted,
        threadName: 'Check the links',
        slowdown: 3,
        reword: asking(
          'Find broken links in the pricing guide.',
          'npm run check-links',
          'May I use the network to follow links?',
        ),
      },
      {
        recording: interruptStreaming,
        slowdown: 4,
        reword: { [EXPLAIN]: 'Rewrite the introduction in a friendlier voice.' },
      },
      {
        recording: approvalDeclined,
        threadName: 'Clean the build',
        slowdown: 3,
        reword: asking('Clear out stale build files.', 'git clean -fdx', 'May I remove untracked files?'),
      },
      {
        recording: devServer,
        threadName: 'Preview the site',
        slowdown: 2,
        reword: {
          'Start dev': 'Start the dev server and check the new page.',
          '"Second"': '"Is the table of contents right?"',
          'echo up; sleep 25': 'npm run dev',
          '-c true': "-c 'curl -s localhost:4321/pricing'",
        },
      },
    ],
  },
];
