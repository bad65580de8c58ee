import type { DiagnosisLevel, TurnStatus } from '../../shared/model.ts';

export type Tone = 'waiting' | 'error' | 'plain';

export const LEVEL_TONES: Record<DiagnosisLevel, Tone> = { 'needs-you': 'waiting', stuck: 'error', notice: 'plain' };
export const statusTone = (status: TurnStatus): Tone => (status === 'failed' || status === 'lost' ? 'error' : 'plain');
