import { chmodSync } from 'node:fs';
import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };

export default defineConfig({
  input: { turnscope: 'collector/bin/turnscope.ts', 'turnscope-codex': 'collector/bin/turnscope-codex.ts' },
  platform: 'node',
  external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  // The demo imports recordings.
  moduleTypes: { '.jsonl': 'text' },
  output: { dir: 'dist', cleanDir: true },
  plugins: [
    {
      name: 'executable-bins',
      writeBundle(): void {
        for (const bin of Object.values(manifest.bin)) chmodSync(bin, 0o755);
      },
    },
  ],
});
