import { chmodSync, readFileSync } from 'node:fs';
import { defineConfig } from 'rolldown';
import manifest from './package.json' with { type: 'json' };

const PACKAGE_FOLDER = /^.*node_modules.[^\\/]+/;

export default defineConfig({
  input: { turnscope: 'collector/bin/turnscope.ts', 'turnscope-codex': 'collector/bin/turnscope-codex.ts' },
  platform: 'node',
  // Any other package is bundled, which suits a tiny one on the start-up path.
  external: Object.keys(manifest.dependencies).map((name) => new RegExp(`^${name}(/|$)`)),
  // The demo imports recordings.
  moduleTypes: { '.jsonl': 'text' },
  output: {
    dir: 'dist',
    cleanDir: true,
    // Node starts CommonJS sooner than its module loader, and every session and command waits for that.
    format: 'cjs',
    strict: true,
    // Each file that loads before the server is spawned delays every session's start.
    codeSplitting: {
      groups: [{ name: 'launch', test: /collector.(cli.wrap|tap.(child|codex-arguments|run-tapped))\.ts/ }],
    },
  },
  plugins: [
    {
      name: 'finish-package',
      generateBundle(): void {
        const bundled = new Set([...this.getModuleIds()].flatMap((id) => PACKAGE_FOLDER.exec(id) ?? []));
        const licenses = [...bundled].sort().map((folder) => readFileSync(`${folder}/license`, 'utf8'));
        this.emitFile({ type: 'asset', fileName: 'licenses.txt', source: licenses.join('\n') });
        this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
      },
      writeBundle(): void {
        for (const bin of Object.values(manifest.bin)) chmodSync(bin, 0o755);
      },
    },
  ],
});
