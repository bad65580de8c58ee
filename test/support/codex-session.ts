import type { Script } from './model-script.ts';
import { codexPath } from './paths.ts';
import { type Env, type LaunchOptions, launch } from './processes.ts';
import { RpcClient } from './rpc-client.ts';
import { type CodexConfig, createWorkspace, type Workspace } from './workspace.ts';

export const COMMAND_APPROVAL = 'item/commandExecution/requestApproval';

/** Thread settings under which an `escalated` command waits for the client. */
export const NEEDS_APPROVALS = { approvalPolicy: 'on-request', sandbox: 'workspace-write' };

// Many containers forbid the namespaces that Codex's sandbox needs, and every command here is the test's own.
const UNSANDBOXED = { approvalPolicy: 'never', sandbox: 'danger-full-access' };

/** Starts any app-server on stdio, with a client at the other end. */
export function connectStdio(argv: string[], options?: LaunchOptions) {
  const { child, exited } = launch(argv, options);
  const client = new RpcClient((frame) => child.stdin.write(`${frame}\n`));
  let partialLine = '';
  let stderr = '';
  // Not readline, which also splits on characters that JSON allows inside a string.
  child.stdout.setEncoding('utf8').on('data', (text) => {
    const lines = (partialLine + text).split('\n');
    partialLine = lines.pop() ?? '';
    for (const line of lines) client.receive(line);
  });
  child.stderr.setEncoding('utf8').on('data', (text) => {
    stderr += text;
  });
  child.on('close', (code, signal) => client.end(`the server exited with ${signal ?? code}\n${stderr}`));
  const close = () => {
    child.stdin.end();
    return exited;
  };
  return { client, child, exited, close, stderr: () => stderr };
}

/** Threads and scripted turns, for a client on any transport. */
export function driveTurns(client: RpcClient, { model, project }: Workspace) {
  async function startThread(params?: object): Promise<string> {
    return (await client.request('thread/start', { cwd: project, ...UNSANDBOXED, ...params })).thread.id;
  }
  async function startTurn(threadId: string, prompt: string, script: Script, extra?: object): Promise<string> {
    model.script(prompt, script);
    return (await client.request('turn/start', { threadId, input: [{ type: 'text', text: prompt }] }, extra)).turn.id;
  }
  async function turnEnd(turnId: string) {
    return (await client.next('turn/completed', ({ turn }) => turn.id === turnId)).params.turn;
  }
  /** Gives the turn as Codex reports it at its end. */
  const runTurn = async (...args: Parameters<typeof startTurn>) => turnEnd(await startTurn(...args));
  return { startThread, startTurn, turnEnd, runTurn };
}

export type CodexOptions = { via?: string[]; env?: Env; config?: CodexConfig; capabilities?: object };

/**
 * The real Codex on a scripted model, past the handshake. To trace it:
 * `startCodex({ via: turnscopeCommand('wrap', '--'), env: { TURNSCOPE_HOME: collector.home } })`.
 */
export async function startCodex({ via = [], env, config, capabilities }: CodexOptions = {}) {
  const workspace = await createWorkspace(config);
  const connection = connectStdio([...via, codexPath(), 'app-server'], {
    cwd: workspace.project,
    env: { ...workspace.env, ...env },
  });
  await connection.client.initialize(capabilities);
  return { ...workspace, ...connection, ...driveTurns(connection.client, workspace) };
}
