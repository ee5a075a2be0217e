import { cpus, loadavg, totalmem } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { growth } from './neighbours/growth.ts';
import { neighbours } from './neighbours/neighbours.ts';
import { figure, print } from './report.ts';
import { Load } from './rig/load.ts';
import { Rig, type RigOptions } from './rig/rig.ts';
import { eightReplicas } from './rows/eight-replicas.ts';
import { longAnswer } from './rows/long-answer.ts';
import { monthOfUsage } from './rows/month-of-usage.ts';
import { openStreams } from './rows/open-streams.ts';
import { protocols } from './rows/protocols.ts';
import { blocking, burst, paced } from './rows/relay.ts';
import { replica } from './rows/replica.ts';
import type { Bench, Row } from './rows/row.ts';
import { soak } from './rows/soak.ts';
import { start } from './rows/start.ts';
import { stored } from './rows/stored.ts';

const rows = new Map<string, Row>([
  ...Object.entries({ paced, burst, blocking, replica, eight: eightReplicas }),
  ...protocols,
  ...Object.entries({ streams: openStreams, long: longAnswer, stored, usage: monthOfUsage, start, soak }),
  ...neighbours,
  ...growth,
]);

/** A row's name, or a group's, such as `neighbours`. */
const rowsNamed = (name: string): string[] => [...rows.keys()].filter((key) => `${key}/`.startsWith(`${name}/`));

const usage = `Usage: pnpm bench [row…] [--rounds 5] [--scale 1] [--peer] [--shrink] [--profile <directory>] [--source] [--checkout <directory>] [--beside <directory>]
Rows: ${[...rows.keys()].join(', ')}. Default: all of them.`;

type Options = RigOptions & Omit<Bench, 'rig' | 'load'> & { names: string[] };

function readOptions(): Options {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: {
        rounds: { type: 'string', default: '5' },
        scale: { type: 'string', default: '1' },
        peer: { type: 'boolean', default: false },
        shrink: { type: 'boolean', default: false },
        profile: { type: 'string' },
        checkout: { type: 'string' },
        beside: { type: 'string' },
        source: { type: 'boolean', default: false },
      },
    });
    const [rounds, scale] = [Number(values.rounds), Number(values.scale)];
    const unknown = positionals.find((name) => rowsNamed(name).length === 0);
    if (unknown !== undefined) throw new Error(`There is no row "${unknown}".`);
    if (!Number.isInteger(rounds) || rounds < 1 || rounds > 50) throw new Error('--rounds must be from 1 to 50.');
    if (!(scale >= 0.01 && scale <= 1)) throw new Error('--scale must be from 0.01 to 1.');
    if (process.platform !== 'linux') throw new Error('The benchmark reads /proc, so it needs Linux.');
    const names = positionals.length > 0 ? positionals.flatMap(rowsNamed) : [...rows.keys()];
    const profileDirectory = values.profile && resolve(values.profile);
    const checkout = values.checkout && resolve(values.checkout);
    const beside = values.beside && resolve(values.beside);
    const { peer, shrink } = values;
    return { names, rounds, scale, peer, shrink, built: !values.source, checkout, beside, profileDirectory };
  } catch (error) {
    console.error(`${(error as Error).message}\n${usage}`);
    process.exit(2);
  }
}

const options = readOptions();
// Exiting ends the servers and the database, which a signal's default action would leave running.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${figure(totalmem() / 1e9)} GB, Node ${process.version}`);
if (options.scale < 1) console.log(`At ${options.scale} of the full size: the figures are only a rough guide.`);
let missed = 0;
for (const name of options.names) {
  const row = rows.get(name) as Row;
  console.log(`\n${name}: ${row.title} (load average ${figure(loadavg()[0] as number)} at the start)`);
  await using rig = await Rig.start(options);
  await using load = new Load();
  // Said at once: closing the rig fails every call that is still open, which would bury the cause.
  const findings = await row.run({ ...options, rig, load }).catch((error: unknown) => {
    console.error(error);
    throw new Error(`The row ${name} failed.`);
  });
  for (const finding of findings) {
    print(finding);
    if (finding.met === false) missed++;
  }
}
console.log(`\nEvery answer was right. Targets missed: ${missed}. It took ${Math.round(process.uptime())} s.`);
