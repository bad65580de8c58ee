import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { closeDatabase, openDatabase } from './database.ts';

const FIRST = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('first')";
const SECOND = "INSERT INTO notes VALUES ('second')";

function notesAfter(file, migrations) {
  const database = openDatabase(file, migrations);
  const notes = database.prepare('SELECT text FROM notes').all();
  closeDatabase(database);
  return notes.map(({ text }) => text);
}

test('each migration runs once, and a failing one takes the whole upgrade back', () => {
  const file = join(throwawayFolder(), 'store.sqlite');
  expect(notesAfter(file, [FIRST])).toEqual(['first']);
  const before = readFileSync(file);

  expect(() => openDatabase(file, [FIRST, SECOND, 'DROP TABLE notes; DROP TABLE absent'])).toThrow(/upgrade.*absent/);
  expect(readFileSync(file).equals(before)).toBe(true);

  expect(notesAfter(file, [FIRST, SECOND])).toEqual(['first', 'second']);
  expect(notesAfter(file, [FIRST, SECOND])).toEqual(['first', 'second']);
});
