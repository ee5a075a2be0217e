import { join } from 'node:path';
import { loadManifest } from '@a2a-gateway/gateway-core';
import { expect, onTestFinished, test } from 'vitest';
import { startTestGateway } from '../support/gateway.ts';

test("Compose's manifest serves the same routes as no manifest does", async () => {
  const { daemon, close } = await startTestGateway();
  onTestFinished(close);
  const manifest = await loadManifest(join(import.meta.dirname, '../../../../docker/routes.yaml'), {
    modules: [daemon],
  });
  const describe = (routes: readonly { path: string; methods: readonly string[]; auth?: boolean }[]) =>
    routes.map(({ methods, path, auth = true }) => `${methods} ${path} ${auth}`).sort();
  expect(describe(manifest.routes)).toEqual(describe(daemon.routes));
});
