// Turns a recording into a scene that looks as if it were happening now, somewhere else.
import { randomUUID } from 'node:crypto';

export type Scene = {
  /** Lines of `{ t, dir, line }`, as in test/fixtures/recordings. */
  recording: string;
  threadName?: string;
  /** How many times slower than recorded. */
  slowdown?: number;
  /** Multiplies every token count. */
  tokenFactor?: number;
  /** Replaces prompts and commands. A streamed answer must stay as it is, or its deltas would not add up. */
  reword?: Record<string, string>;
};

export type Setting = { client: string; project: string; branch: string; model: string };

export type Direction = 'c2s' | 's2c';

/** `frame` is called as the line is sent, so that the times in it are current. */
type Cue = { afterMs: number; direction: Direction; isHandshake: boolean; frame(): string };

type Recorded = { t: number; dir: string; line: string };

const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const HANDSHAKE = /"method":"initialized?"|"userAgent":/;
const PACE_SPREAD = 0.5;

export function cuesOf(scene: Scene, setting: Setting): Cue[] {
  const reword = reworder(scene, setting);
  const records = scene.recording
    .trim()
    .split('\n')
    .map((line): Recorded => JSON.parse(line))
    .filter(({ dir }) => dir === 'c2s' || dir === 's2c');
  const stamped = records.find(({ line }) => line.includes('"emittedAtMs"'));
  const recordedAtMs = stamped ? JSON.parse(stamped.line).emittedAtMs - stamped.t : 0;
  const slowdown = (scene.slowdown ?? 1) * (1 + PACE_SPREAD * (Math.random() - 0.5));
  return records.map(({ t, dir, line }, index) => ({
    afterMs: (t - (records[index - 1]?.t ?? t)) * slowdown,
    direction: dir as Direction,
    isHandshake: HANDSHAKE.test(line),
    frame: () => restaged(reword(line), Math.round(Date.now() - recordedAtMs - t), scene, setting),
  }));
}

function reworder({ recording, reword }: Scene, { client, project, model }: Setting): (line: string) => string {
  const replacements = {
    ...Object.fromEntries(recording.match(UUID)?.map((id) => [id, freshId()]) ?? []),
    example_client: client,
    '/home/user/project': `/home/user/${project}`,
    'gpt-5.5': model,
    ...reword,
  };
  return (line) => Object.entries(replacements).reduce((text, [from, to]) => text.replaceAll(from, to), line);
}

/** A UUIDv7 like Codex's own, from some moment in the last minute. */
function freshId(): string {
  const time = (Date.now() - Math.floor(Math.random() * 60_000)).toString(16).padStart(12, '0');
  return `${time.slice(0, 8)}-${time.slice(8)}-7${randomUUID().slice(15)}`;
}

function restaged(line: string, shiftMs: number, { threadName, tokenFactor = 1 }: Scene, { branch }: Setting): string {
  const restage = (key: string, value: unknown): unknown => {
    if (key === 'gitInfo') return { sha: null, branch, originUrl: null };
    if (key === 'modelProvider') return 'openai';
    if (key === 'thread' && !(value as { parentThreadId?: string }).parentThreadId) {
      return { ...(value as object), name: threadName ?? null };
    }
    if (typeof value !== 'number') return value;
    if (key.endsWith('AtMs')) return value + shiftMs;
    if (key.endsWith('At')) return value + Math.round(shiftMs / 1000);
    return key.endsWith('Tokens') ? value * tokenFactor : value;
  };
  return JSON.stringify(JSON.parse(line, restage));
}
