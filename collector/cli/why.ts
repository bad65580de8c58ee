import type { Board, TurnDetail } from '../../shared/api.ts';
import { type Attention, diagnosed, isMuted } from '../../shared/attention.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { UserError } from '../../shared/user-error.ts';
import { type Api, ApiError, connect } from './api-client.ts';
import { findDiagnosed } from './find-diagnosed.ts';
import { latestTurnOfThread } from './find-thread.ts';
import { currentScreen, print, printJson, printLine } from './terminal/print.ts';
import { blocks, bold, paragraph } from './terminal/text.ts';
import { readId } from './typed-id.ts';
import { contextWarnings, sessionWarnings } from './views/board-warnings.ts';
import { explain, headlineOf, subjectOf } from './views/diagnosis.ts';
import { turnStory } from './views/turn-story.ts';

const MAX_SPANS = 40;

type WhyFlags = { all?: boolean; json?: boolean };

export async function why(typed: string | undefined, flags: WhyFlags): Promise<void> {
  const api = connect();
  const board = await api.get<Board>('/api/now');
  const found = typed === undefined ? await worstCase(api, board) : await lookUp(api, board, readId(typed));
  if (found && 'tracks' in found) explainTurn(found, board, api.url, flags);
  else if (found) explainOther(found, board, flags);
  else if (flags.json) printJson(null);
  else printLine('Nothing needs you, and nothing is stuck. To look at any turn, give an id from `turnscope turns`.');
}

const turnDetail = (api: Api, id: string): Promise<TurnDetail> => api.get(`/api/turns/${encodeURIComponent(id)}`);

async function worstCase(api: Api, board: Board): Promise<TurnDetail | Attention | undefined> {
  const shown = diagnosed(board).filter(({ diagnosis }) => !isMuted(diagnosis, board.nowMs));
  // What is stuck is a puzzle; what waits for a person is not.
  const worst = shown.find(({ diagnosis }) => diagnosis.level === 'stuck') ?? shown[0];
  return worst?.subject === 'turn' ? turnDetail(api, worst.id) : worst;
}

async function lookUp(api: Api, board: Board, typed: string): Promise<TurnDetail | Attention> {
  try {
    return await turnDetail(api, typed);
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
    const entry = findDiagnosed(board, typed);
    if (entry) return entry.subject === 'turn' ? turnDetail(api, entry.id) : entry;
    const latest = await latestTurnOfThread(api, typed);
    if (latest) return turnDetail(api, latest.id);
    throw new UserError(`No turn has the id "${typed}". \`turnscope turns\` lists them.`);
  }
}

function explainTurn(detail: TurnDetail, board: Board, dashboardUrl: string, { all, json }: WhyFlags): void {
  const tracks = detail.tracks.map((track) => ({ ...track, turn: turnAt(track.turn, detail.nowMs) }));
  const turn = tracks[0]?.turn;
  if (json) {
    printJson({ subject: 'turn', id: turn?.id, diagnosis: turn?.diagnosis, turn, tracks });
    return;
  }
  const warnings = [
    ...board.sessions
      .filter(({ id }) => id === turn?.sessionId)
      .flatMap((session) => sessionWarnings(session, board.nowMs)),
    ...board.threads.filter(({ id }) => id === turn?.threadId).flatMap(contextWarnings),
  ];
  const { traceUrlTemplate } = board.health;
  print(
    turnStory(detail, {
      warnings,
      dashboardUrl,
      traceUrlTemplate,
      maxSpans: all ? Infinity : MAX_SPANS,
      screen: currentScreen(),
    }),
  );
}

/** A session, or a thread seen only by its status: there are no spans to draw. */
function explainOther(entry: Attention, { nowMs }: Board, { json }: WhyFlags): void {
  const { subject, id, diagnosis, of } = entry;
  if (json) {
    printJson({ subject, id, diagnosis, [subject]: of });
    return;
  }
  const screen = currentScreen();
  print(
    blocks(
      [...paragraph(bold(subjectOf(entry)), screen), [id]],
      [[headlineOf(diagnosis, nowMs)], ...explain(diagnosis, screen, '  ')],
    ),
  );
}
