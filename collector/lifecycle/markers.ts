import { LIMITS } from '../../shared/limits.ts';
import type { Marker } from '../../shared/model.ts';
import type { TurnState } from './state.ts';

export function addMarker(turn: TurnState, marker: Marker): void {
  const room = LIMITS.markersPerTurn - turn.markers.length;
  if (room > 1) turn.markers.push(marker);
  else if (room === 1) turn.markers.push({ kind: 'cut', atMs: marker.atMs, text: 'Later markers are not kept.' });
}

export function addNote({ view }: TurnState, note: string): void {
  if (!view.notes.includes(note)) view.notes.push(note);
}
