import { constants } from 'node:os';
import { currentScreen, print } from './print.ts';
import { cut, dim, draw, type Line } from './text.ts';

const ENTER = '\x1b[?1049h\x1b[?25l';
const LEAVE = '\x1b[?25h\x1b[?1049l';
const HOME = '\x1b[H';
const CLEAR_LINE = '\x1b[2K';
const CLEAR_BELOW = '\x1b[J';

/** Gives a function that shows a frame: in place on a terminal, and one after another in a pipe. */
export function openLiveScreen(): (frame: Line[]) => void {
  const { stdout } = process;
  if (!stdout.isTTY) return (frame) => print([...frame, []]);

  stdout.write(ENTER);
  process.on('exit', () => stdout.write(LEAVE));
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  return (frame) => {
    const screen = currentScreen();
    const room = (stdout.rows || Infinity) - 1;
    const lines =
      frame.length > room ? [...frame.slice(0, room - 1), [dim(`… ${frame.length - room + 1} more lines`)]] : frame;
    const drawn = lines.map((line) => `${CLEAR_LINE}${draw(cut(line, screen.columns), screen)}\n`);
    stdout.write(HOME + drawn.join('') + CLEAR_BELOW);
  };
}
