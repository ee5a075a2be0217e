import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

test.each<[string, Record<string, string>, string[]]>([
  ['a diamond', { 'a.ts': "import './b.ts';\nimport './c/d.ts';", 'b.ts': "import './c/d.ts';", 'c/d.ts': '' }, []],
  ['a comment', { 'a.ts': "import './b.ts';", 'b.ts': "// import './a.ts';" }, []],
  [
    'a type, a re-export and a dynamic import',
    {
      'a.ts': "import type {\n  B,\n} from './b.ts';",
      'b.ts': "export * from './c.ts';",
      'c.ts': "await import('./a.ts');",
    },
    ['src/a.ts -> src/b.ts -> src/c.ts -> src/a.ts'],
  ],
  [
    'two folders whose files form no cycle',
    { 'x/a/one.ts': "import '../b/one.ts';", 'x/b/deep/two.ts': "import '../../a/two.ts';" },
    ['src/x/a -> src/x/b -> src/x/a'],
  ],
  [
    'a file and a folder',
    { 'a.ts': "import './b/c.ts';", 'b/d.ts': "import '../a.ts';" },
    ['src/a.ts -> src/b -> src/a.ts'],
  ],
])('the cycles of %s', (_, files, cycles) => {
  const cwd = mkdtempSync(join(tmpdir(), 'a2a-cycles-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const [name, code] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, 'src', name)), { recursive: true });
    writeFileSync(join(cwd, 'src', name), code);
  }
  const script = join(import.meta.dirname, 'check-cycles.ts');
  const { status, stdout } = spawnSync(process.execPath, [script, 'src'], { cwd, encoding: 'utf8' });
  expect([status, stdout.match(/(?<=^Cycle: ).*/gm) ?? []]).toEqual([cycles.length > 0 ? 1 : 0, cycles]);
});
