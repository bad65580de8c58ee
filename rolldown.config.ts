import { chmodSync } from 'node:fs';
import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };

// Looking a package up in node_modules costs more than the rest of the tap's start-up.
const BUNDLED = ['env-paths'];
const external = Object.keys(manifest.dependencies).filter((name) => !BUNDLED.includes(name));

export default defineConfig({
  input: { turnscope: 'collector/bin/turnscope.ts', 'turnscope-codex': 'collector/bin/turnscope-codex.ts' },
  platform: 'node',
  external: external.map((name) => new RegExp(`^${name}(/|$)`)),
  // The demo imports recordings.
  moduleTypes: { '.jsonl': 'text' },
  output: {
    dir: 'dist',
    cleanDir: true,
    // Each file that loads before the server is spawned delays every session's start.
    codeSplitting: {
      groups: [{ name: 'launch', test: /collector.(cli.wrap|tap.(child|codex-arguments|run-tapped))\.ts/ }],
    },
  },
  plugins: [
    {
      name: 'executable-bins',
      writeBundle(): void {
        for (const bin of Object.values(manifest.bin)) chmodSync(bin, 0o755);
      },
    },
  ],
});
