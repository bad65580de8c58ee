// Reads what people type after a flag. Each reader passes `undefined` through, for a flag that was left out.
import { parseDurationMs } from '../../shared/duration.ts';
import { UserError } from '../../shared/user-error.ts';

type Reader<Value> = <Text extends string | undefined>(flag: string, text: Text) => Value | Extract<Text, undefined>;

function reader<Value>(parse: (text: string) => Value | null | undefined, expected: string): Reader<Value> {
  return (flag, text) => {
    if (text === undefined) return text as never;
    const value = parse(text.trim());
    if (value === null || value === undefined) throw new UserError(`${flag} cannot be "${text}". Give ${expected}.`);
    return value;
  };
}

export const readCount = reader(
  (text) => (/^0*[1-9]\d*$/.test(text) ? Number(text) : null),
  'a whole number from 1 up',
);

export const readDurationMs = reader(parseDurationMs, 'a duration with its unit, such as 90s, 5m or 1h30m');

export const readMomentMs = reader((text) => {
  const ageMs = parseDurationMs(text.replace(/\s+ago$/i, ''));
  return ageMs === null ? parseDateMs(text) : Math.max(0, Date.now() - ageMs);
}, 'an age such as 2h or 30d, or a real date with the year first, such as 2026-03-31 or 2026-03-31T14:00');

export const choiceReader = <Choice extends string>(choices: readonly Choice[]): Reader<Choice> =>
  reader((text) => choices.find((choice) => letters(choice) === letters(text)), `one of ${choices.join(', ')}`);

const letters = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');

// Only year-first dates: 01/02/2026 is January to some and February to others.
const DATE = /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ]+(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

/** In local time unless it names an offset. */
function parseDateMs(text: string): number | null {
  const [, year, month = '', day = '', hour = '0', minutes = ':00', offset = ''] = DATE.exec(text.toUpperCase()) ?? [];
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`;
  const momentMs = Date.parse(`${date}T${hour.padStart(2, '0')}${minutes}${offset}`);
  // Date.parse rolls 30 February over into March.
  return year && !Number.isNaN(momentMs) && new Date(date).getUTCDate() === Number(day) ? Math.max(0, momentMs) : null;
}
