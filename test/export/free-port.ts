import { startOtlpBackend } from '../support/otlp-backend.ts';

/** For a server that starts later, or that cannot tell which port it was given. */
export async function freePort() {
  const placeholder = await startOtlpBackend();
  await placeholder.close();
  return Number(new URL(placeholder.url).port);
}
