import type { Board } from '../../shared/api.ts';
import { diagnosed, needsAttention } from '../../shared/attention.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { UserError } from '../../shared/user-error.ts';
import { connect } from './api-client.ts';
import { EXIT_CANNOT_ANSWER, EXIT_STUCK } from './exit-codes.ts';
import { currentScreen, print, printJson } from './terminal/print.ts';
import { paragraph, styled } from './terminal/text.ts';
import { boardView } from './views/board.ts';

const REFRESH_MS = 1000;

type StatusFlags = { watch?: boolean; check?: boolean; json?: boolean };

export async function status({ watch, check, json }: StatusFlags): Promise<void> {
  // Stands if anything below fails.
  if (check) process.exitCode = EXIT_CANNOT_ANSWER;
  if (watch && check) throw new UserError('--check answers once and --watch never ends. Give only one of them.');
  if (watch) return keepWatching(json);
  const board = await readBoard();
  if (check) process.exitCode = isStuck(board) ? EXIT_STUCK : 0;
  if (json) printJson(boardJson(board));
  else print(boardView(board, currentScreen()));
}

// Finds the collector anew each time, since a restarted one may have another port.
const readBoard = async (): Promise<Board> => connect().get<Board>('/api/now');

const isStuck = (board: Board): boolean =>
  diagnosed(board).some((entry) => entry.diagnosis.level === 'stuck' && needsAttention(entry, board.nowMs));

const boardJson = (board: Board): object => ({
  attention: diagnosed(board)
    .filter((entry) => needsAttention(entry, board.nowMs))
    .map(({ subject, id, diagnosis }) => ({ subject, id, diagnosis })),
  ...board,
  turns: board.turns.map((turn) => turnAt(turn, board.nowMs)),
});

async function keepWatching(json?: boolean): Promise<never> {
  const show = json ? null : (await import('./terminal/live-screen.ts')).openLiveScreen();
  for (; ; await new Promise((resolve) => setTimeout(resolve, REFRESH_MS))) {
    try {
      const board = await readBoard();
      if (show) show(boardView(board, currentScreen()));
      else printJson(boardJson(board), 0);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (show) show(paragraph(styled('red', `${error.message} Trying again…`), currentScreen()));
      else printJson({ error: error.message }, 0);
    }
  }
}
