// What is true right now, read at each collection. Every series is always there, so none goes stale above zero.
import type { Attributes, Meter } from '@opentelemetry/api';
import type { Board } from '../../shared/api.ts';
import { type Attention, diagnosed, needsAttention } from '../../shared/attention.ts';
import { SESSION_DIAGNOSIS_CODES, TIME_PARTS, TURN_DIAGNOSIS_CODES } from '../../shared/model.ts';

type Reading = [value: number, labels?: Attributes];
type Now = Board & { attention: Attention[] };
type Gauge = { name: string; unit: string; description: string; read: (now: Now) => Reading[] };

const tally = (label: string, values: readonly string[], found: string[]): Reading[] =>
  values.map((value) => [found.filter((each) => each === value).length, { [label]: value }]);

const stuckCodes = ({ attention }: Now, isSession: boolean): string[] =>
  attention
    .filter(({ subject, diagnosis }) => diagnosis.level === 'stuck' && (subject === 'session') === isSession)
    .map(({ diagnosis }) => diagnosis.code);

const waits = ({ attention }: Now): Attention[] => attention.filter(({ diagnosis }) => diagnosis.level === 'needs-you');

function sessionStates({ sessions, threads, turns }: Board): string[] {
  const busy = [
    ...turns.filter(({ status }) => status === 'running'),
    ...threads.filter(({ status, isStatusOnly }) => isStatusOnly && status === 'active'),
  ];
  const busyIds = new Set(busy.map(({ sessionId }) => sessionId));
  return sessions
    .filter(({ endedAtMs }) => endedAtMs === null)
    .map(({ id, noContactSinceMs }) => {
      if (noContactSinceMs !== null) return 'no-contact';
      return busyIds.has(id) ? 'active' : 'idle';
    });
}

const turnStates = ({ turns }: Board): string[] =>
  turns.filter(({ status }) => status === 'running').map(({ activity }) => activity?.part ?? 'other');

const GAUGES: Gauge[] = [
  {
    name: 'turnscope.sessions',
    unit: '{session}',
    description: 'Open sessions.',
    read: (now) => tally('turnscope.session.state', ['active', 'idle', 'no-contact'], sessionStates(now)),
  },
  {
    name: 'turnscope.turns',
    unit: '{turn}',
    description: 'Running turns, by what they are doing.',
    read: (now) => tally('turnscope.turn.state', TIME_PARTS, turnStates(now)),
  },
  {
    name: 'turnscope.waits',
    unit: '{turn}',
    description: 'Turns that wait for a person.',
    read: (now) => [[waits(now).length]],
  },
  {
    name: 'turnscope.wait.oldest_age',
    unit: 's',
    description: 'How long the oldest of the turns that wait for a person has waited.',
    read: (now) => [[Math.max(0, now.nowMs - (waits(now)[0]?.diagnosis.sinceMs ?? now.nowMs)) / 1000]],
  },
  {
    name: 'turnscope.turns.stuck',
    unit: '{turn}',
    description: 'Stuck turns.',
    read: (now) => tally('turnscope.diagnosis.code', TURN_DIAGNOSIS_CODES, stuckCodes(now, false)),
  },
  {
    name: 'turnscope.sessions.stuck',
    unit: '{session}',
    description: 'Sessions that are stuck outside any turn.',
    read: (now) => tally('turnscope.diagnosis.code', SESSION_DIAGNOSIS_CODES, stuckCodes(now, true)),
  },
];

export function observeBoard(meter: Meter, readBoard: () => Board): void {
  const gauges = GAUGES.map(({ name, read, ...options }) => ({
    read,
    observable: meter.createObservableGauge(name, options),
  }));
  meter.addBatchObservableCallback(
    (result) => {
      const board = readBoard();
      const now = { ...board, attention: diagnosed(board).filter((entry) => needsAttention(entry, board.nowMs)) };
      for (const { read, observable } of gauges) {
        for (const [value, labels] of read(now)) result.observe(observable, value, labels);
      }
    },
    gauges.map(({ observable }) => observable),
  );
}
