/** Only `fix` makes the doctor fail. */
export type Finding = { level: 'ok' | 'note' | 'fix'; text: string };

export const ok = (text: string): Finding => ({ level: 'ok', text });
export const note = (text: string): Finding => ({ level: 'note', text });
export const fix = (text: string): Finding => ({ level: 'fix', text });
