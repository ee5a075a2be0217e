import { defineConfig } from 'vite';

export default defineConfig({
  // Relative, so that the console works under any path prefix.
  base: './',
  build: {
    outDir: '../gateway/dist/web',
    emptyOutDir: true,
    modulePreload: false,
    // No hashes in names: during a rolling upgrade, the page and its script may come from different replicas.
    rolldownOptions: { output: { entryFileNames: 'console.js', assetFileNames: 'console[extname]' } },
  },
});
