import { defineConfig } from 'vite';

export default defineConfig({
  // Relative, so that the console works under any path prefix.
  base: './',
  build: {
    outDir: '../gateway/dist/web',
    // A running gateway keeps serving the last build while this one runs, or if it fails.
    emptyOutDir: false,
    modulePreload: false,
    // No hashes in names: during a rolling upgrade, the page and its script may come from different replicas.
    rolldownOptions: { output: { entryFileNames: 'console.js', assetFileNames: 'console[extname]' } },
  },
});
