import { defineConfig } from 'vite';

export default defineConfig({
  root: 'dashboard',
  build: {
    outDir: '../dist/dashboard',
    emptyOutDir: true,
    license: { fileName: 'licenses.txt' },
    modulePreload: { polyfill: false },
  },
});
