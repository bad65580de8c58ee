// What the scripted model can be told to do.

export type Output =
  | { kind: 'message'; text: string; phase: 'final_answer' | 'commentary' }
  | { kind: 'reasoning'; text: string }
  | { kind: 'call'; name: string; args: object; namespace?: string }
  | { kind: 'patch'; input: string };

/** `cached` is part of `input`, and `reasoning` of `output`. */
export type Usage = { input: number; cached: number; output: number; reasoning: number };

/** One model call. */
export type Step = {
  output?: Output[];
  /** The wait before the first byte. */
  latencyMs?: number;
  /** The wait before each text delta, which holds three words. */
  deltaMs?: number;
  usage?: Usage;
  headers?: Record<string, string>;
  /** Answers with this HTTP status and `error`, and no stream. */
  status?: number;
  error?: object;
  /** `failed` sends `error`, `cut` closes the stream early, and `silent` holds it open. */
  end?: 'completed' | 'failed' | 'cut' | 'silent';
};

export type ModelRequest = { input: { type: string; role?: string; output?: string }[] };
export type Script = (Step | ((request: ModelRequest) => Step))[];

export const DEFAULT_USAGE: Usage = { input: 1000, cached: 200, output: 50, reasoning: 10 };

export const step = (latencyMs: number, ...output: Output[]): Step => ({ latencyMs, output });

export const say = (text: string): Output => ({ kind: 'message', text, phase: 'final_answer' });
export const think = (text: string): Output => ({ kind: 'reasoning', text });
export const call = (name: string, args: object, namespace?: string): Output => ({
  kind: 'call',
  name,
  args,
  namespace,
});
export const exec = (cmd: string, options?: object) => call('exec_command', { cmd, login: false, ...options });
/** A command that Codex asks the client to approve, on a thread started with `NEEDS_APPROVALS`. */
export const escalated = (cmd: string) =>
  exec(cmd, { sandbox_permissions: 'require_escalated', justification: 'May I?' });
export const patch = (body: string): Output => ({ kind: 'patch', input: `*** Begin Patch\n${body}\n*** End Patch\n` });
