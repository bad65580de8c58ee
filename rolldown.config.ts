import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };

export default defineConfig({
  input: { turnscope: 'collector/bin/turnscope.ts' },
  platform: 'node',
  external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  output: { dir: 'dist', cleanDir: true },
});
