import { draw, type Line, type Piece, type Screen, UNSAFE_CHARACTERS } from './text.ts';

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

export function currentScreen(): Screen {
  const { stdout } = process;
  return { columns: stdout.columns || Infinity, hasColor: stdout.isTTY && stdout.hasColors() };
}

export function print(lines: Line[]): void {
  const screen = currentScreen();
  process.stdout.write(lines.map((line) => `${draw(line, screen)}\n`).join(''));
}

export const printLine = (...pieces: Piece[]): void => print([pieces]);

/** JSON escapes only the ASCII controls by itself. The value that a script reads back is unchanged. */
export function printJson(value: unknown, indent = 2): void {
  const escaped = (character: string): string =>
    character === '\n' ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(`${JSON.stringify(value, null, indent).replace(UNSAFE_CHARACTERS, escaped)}\n`);
}

export function printError(message: string): void {
  const lines = `turnscope: ${message}`.split('\n');
  process.stderr.write(lines.map((line) => `${draw([line], { columns: Infinity, hasColor: false })}\n`).join(''));
}
