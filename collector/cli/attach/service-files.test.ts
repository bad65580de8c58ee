import { expect, test } from 'vitest';
import { launchdAgent, systemdUnit } from './service-files.ts';

const service = {
  name: 'turnscope',
  description: 'turnscope',
  argv: ['/opt/$node', '/a "b"/100%/$c\\d', 'serve'],
  env: { TURNSCOPE_HOME: '/R&D <1>/$x%' },
  logFile: '/log',
};

test('paths stay text in a systemd unit', () => {
  const lines = systemdUnit(service).split('\n');
  expect(lines).toContain('ExecStart="/opt/$node" "/a \\"b\\"/100%%/$$c\\\\d" "serve"');
  expect(lines).toContain('Environment="TURNSCOPE_HOME=/R&D <1>/$x%%"');
});

test('paths stay text in a launchd file', () => {
  expect(launchdAgent(service)).toContain('<key>TURNSCOPE_HOME</key><string>/R&#38;D &#60;1&#62;/$x%</string>');
});
