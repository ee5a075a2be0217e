// Needs helm and promtool on PATH.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { runCli, testSecret } from '@a2a-gateway/testbed/gateway/gateway-process';
import { examplesIn } from '@a2a-gateway/testbed/markdown/examples';
import { ensureVirtualEnvironment } from '@a2a-gateway/testbed/python/virtual-environment';
import { expect, onTestFinished, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { directoryWith, startForTest } from '../support/helpers.ts';

const root = join(import.meta.dirname, '../../../..');
const chart = 'deploy/helm/a2a-gateway';
const [documented = ''] = await examplesIn(join(root, 'docs/deployment.md'), 'yaml');
const everyOption = JSON.stringify({
  image: { repository: 'example.com/gateway', tag: 20270131 },
  imagePullSecrets: [{ name: 'pull' }],
  existingSecrets: ['one', 'two'],
  database: 'dynamodb',
  env: { GATEWAY_MEMORY_BUDGET_BYTES: 167_772_160, GATEWAY_DEMO_AGENT: false, NODE_OPTIONS: '--enable-source-maps' },
  drainSeconds: 300,
  serviceAccountName: 'gateway',
  podAnnotations: { 'prometheus.io/scrape': 'true' },
  nodeSelector: { pool: 'agents' },
  tolerations: [{ key: 'agents', operator: 'Exists' }],
  volumes: [{ name: 'routes', configMap: { name: 'routes' } }],
  volumeMounts: [{ name: 'routes', mountPath: '/etc/a2a-gateway' }],
});

async function run(program: string, ...args: string[]) {
  return (await promisify(execFile)(program, args, { cwd: root })).stdout;
}

const fileOf = (content: string) => join(directoryWith({ 'file.yaml': content }), 'file.yaml');
const render = (values: string, ...args: string[]) =>
  run('helm', 'template', 'prod', chart, '--values', fileOf(values), ...args);

async function podOf(kind: string, values: string) {
  const resources = parseAllDocuments(await render(values)).map((document) => document.toJS());
  const { spec } = resources.find((resource) => resource.kind === kind).spec.template;
  const [container] = spec.containers;
  const env = Object.fromEntries(container.env.map(({ name, value }: Record<string, string>) => [name, value]));
  return { ...spec, ...container, env };
}

test.each([
  ['the documented values', documented],
  ['every option', everyOption],
])("with %s, the chart passes helm lint and Kubernetes' schemas", async (_name, values) => {
  const { bin } = await ensureVirtualEnvironment('kubernetes-validate', ['kubernetes-validate==1.37.0']);
  const validate = (manifests: string) => run(bin('kubernetes-validate'), '--strict', fileOf(manifests));
  expect(await run('helm', 'lint', '--strict', chart, '--values', fileOf(values))).toContain('0 chart(s) failed');
  const rendered = await render(values);
  expect((await validate(rendered)).match(/passed/g)).toHaveLength(4);
  await expect(validate(rendered.replace('readOnlyRootFilesystem', 'readOnly'))).rejects.toThrow();
});

test('values reach the pod as they were written, and mistakes in them are refused', async () => {
  expect(await podOf('Deployment', everyOption)).toMatchObject({
    image: 'example.com/gateway:20270131',
    terminationGracePeriodSeconds: 320,
    env: {
      A2A_SHUTDOWN_GRACE: '300',
      GATEWAY_MEMORY_BUDGET_BYTES: '167772160',
      GATEWAY_DEMO_AGENT: 'false',
      NODE_OPTIONS: '--max-old-space-size=512 --enable-source-maps',
    },
  });
  await expect(render('{}')).rejects.toThrow('existingSecrets');
  await expect(render(documented, '--set', 'replicaCount=3')).rejects.toThrow('replicaCount');
  await expect(render(documented, '--set', 'database=embedded')).rejects.toThrow('postgresql');
  await expect(render(documented, '--set', 'env.A2A_SHUTDOWN_GRACE=90')).rejects.toThrow('drainSeconds');
});

test("with the pods' arguments and variables, the gateway migrates, answers its probes and writes no file", async () => {
  const server = await startPostgres();
  onTestFinished(server.close);
  const [job, replica] = [await podOf('Job', documented), await podOf('Deployment', documented)];
  const secret = { DATABASE_URL: await server.createDatabase('owner'), JWT_SECRET_KEY: testSecret };
  const cwd = directoryWith();
  const options = { cwd, env: { ...secret, ...replica.env, GATEWAY_HOST: '127.0.0.1', GATEWAY_PORT: '0' } };

  await expect(startForTest(options)).rejects.toThrow('a2a-gateway migrate');
  expect(await runCli(job.args, { cwd, env: { ...secret, ...job.env } })).toMatchObject({ code: 0 });
  const gateway = await startForTest(options);
  const probe = async (name: string) => (await fetch(gateway.url + replica[`${name}Probe`].httpGet.path)).status;
  expect(await Promise.all(['startup', 'liveness', 'readiness'].map(probe))).toEqual([200, 200, 200]);
  expect(readdirSync(cwd)).toEqual([]);

  const headers = { authorization: `Bearer ${gateway.token({ role: 'admin' })}` };
  const scrape = async () => (await fetch(`${gateway.url}/metrics`, { headers })).text();
  const scraped = await scrape();
  const alerts = readFileSync(join(root, 'deploy/prometheus/alerts.yaml'), 'utf8');
  for (const metric of alerts.match(/\ba2a_\w+/g)!) expect(scraped).toContain(`# TYPE ${metric} `);

  await server.stop();
  expect(await Promise.all(['liveness', 'readiness'].map(probe))).toEqual([200, 503]);
  // The alert for an unreachable database rests on this.
  expect(scraped).toMatch(/^a2a_pending_approvals /m);
  await expect.poll(scrape).not.toMatch(/^a2a_pending_approvals /m);
});

test('the alert rules fire on each fault, and not without one', async () => {
  expect(await run('promtool', 'check', 'rules', 'deploy/prometheus/alerts.yaml')).toContain('SUCCESS');
  expect(await run('promtool', 'test', 'rules', 'deploy/prometheus/alerts.test.yaml')).toContain('SUCCESS');
});
