import { existsSync, globSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { policySchema } from '../../../packages/engine/src/index.ts';
import { loadConfig } from '../src/config/config.ts';

const root = join(import.meta.dirname, '../../..');
const prose = (file: string) => readFileSync(file, 'utf8').replace(/^ *```.*?```$/gms, '');
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

function exists(page: string, link: string): boolean {
  const [path, anchor] = link.split('#');
  const target = path ? resolve(dirname(page), path) : page;
  if (!anchor || !existsSync(target)) return existsSync(target);
  return [...prose(target).matchAll(/^#+ (.*)/gm)].some(([, heading]) => anchorOf(heading) === anchor);
}

test('every link in the manual leads somewhere', () => {
  const pages = globSync(['*.md', 'docs/**/*.md', '{apps,packages}/*/*.md', 'examples/*.md'], { cwd: root });
  const links = pages.flatMap((page) =>
    [...prose(join(root, page)).matchAll(/\]\((?!https?:)([^) ]+)\)/g)].map(([, link]) => [page, link]),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter(([page, link]) => !exists(join(root, page), link)).map((pair) => pair.join(': '))).toEqual([]);
});

function settingsTable({ schema, env = {} }): string {
  const { properties, required = [] } = schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' });
  const rows = Object.entries(properties).map(([key, { default: value = '', description }]) => {
    const variables = [env[key] ?? []].flat();
    const isUsual = variables.every((name) => name === key.toUpperCase());
    const names = [key, ...(isUsual ? [] : variables)].map((name) => `\`${name}\``).join(', ');
    const unset = required.includes(key) ? 'required' : 'unset';
    return `| ${names} | ${value === '' ? unset : `\`${value}\``} | ${description.replaceAll('<', '\\<')} |\n`;
  });
  return `| Setting | Default | Meaning |\n| --- | --- | --- |\n${rows.join('')}`;
}

// `pnpm test manual -u` writes the tables.
test("the tables of agents' settings are what the schemas say", async () => {
  const { handlers } = (await loadConfig({})).daemon;
  const specs = {
    policy: { schema: policySchema },
    ...Object.fromEntries(handlers.map(({ name, config }) => [name, config])),
  };
  const page = join(root, 'docs/agents.md');
  const written = readFileSync(page, 'utf8').replace(
    /(<!-- settings: (\w+) -->\n).*?(<!-- \/settings -->)/gs,
    (_, start, name, end) => `${start}\n${settingsTable(specs[name])}\n${end}`,
  );
  await expect(written).toMatchFileSnapshot(page);
});
