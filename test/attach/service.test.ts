import { expect, test } from 'vitest';
import { runTurnscope, throwawayHome } from '../support/collector.ts';
import { startProcess } from '../support/processes.ts';

test.runIf(process.platform === 'linux')(
  "the unit's command needs no other environment, and `stop` is no failure",
  async () => {
    const home = `${throwawayHome()} folder`;
    const { stdout, stderr } = await runTurnscope(['service'], {
      TURNSCOPE_HOME: home,
      OTEL_EXPORTER_OTLP_HEADERS: 'a=CANARY',
    });
    expect(stderr).toMatch(/this shell only.*OTEL_EXPORTER_OTLP_HEADERS.*settings\.env/);
    expect(stdout + stderr).not.toContain('CANARY');
    expect(stdout).toContain('Restart=on-failure');

    const wordsOf = (key) => JSON.parse(`[${stdout.match(`${key}=(.*)`)[1].replaceAll('" "', '","')}]`);
    const collector = startProcess(['env', '-i', ...wordsOf('Environment'), ...wordsOf('ExecStart'), '--port', '0']);
    await collector.printed(/#token=/);
    await runTurnscope(['stop'], { TURNSCOPE_HOME: home });
    expect(await collector.exited).toEqual({ code: 0, signal: null });
  },
);
