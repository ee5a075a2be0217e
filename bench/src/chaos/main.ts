import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { type PromiseName, promises } from './findings.ts';
import { type ChaosOptions, runChaos, timeLimitMs } from './run.ts';

const usage =
  'Usage: pnpm chaos [--seed 1] [--tasks 2000] [--rate <tasks a second>] [--lease <seconds>]\n  [--minutes <at most>] [--upgrade-from <built checkout>] [--evidence <directory>]';
const shownPerPromise = 5;

function wholeNumber(flag: string, text: string, min: number, max: number): number {
  if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
  throw new Error(`--${flag} must be a whole number from ${min} to ${max}.`);
}

function builtCheckout(path: string): string {
  if (existsSync(resolve(path, 'apps/gateway/dist/cli.js'))) return resolve(path);
  throw new Error('--upgrade-from must be a clone of this project in which "pnpm install" and "pnpm build" have run.');
}

function readOptions(): ChaosOptions {
  try {
    const text = { type: 'string' } as const;
    const {
      seed = '1',
      tasks = '2000',
      lease,
      rate,
      minutes,
      evidence,
      'upgrade-from': upgradeFrom,
    } = parseArgs({
      options: {
        seed: text,
        tasks: text,
        lease: text,
        rate: text,
        minutes: text,
        evidence: text,
        'upgrade-from': text,
      },
    }).values;
    if (upgradeFrom && minutes) throw new Error('An upgrade runs to its end, so leave --minutes out.');
    return {
      seed: wholeNumber('seed', seed, 0, 2 ** 32),
      tasks: wholeNumber('tasks', tasks, 100, 200_000),
      leaseSeconds: lease === undefined ? undefined : wholeNumber('lease', lease, 1, 10),
      rate: rate === undefined ? undefined : wholeNumber('rate', rate, 1, 1000),
      minutes: minutes === undefined ? undefined : wholeNumber('minutes', minutes, 2, 1440),
      upgradeFrom: upgradeFrom && builtCheckout(upgradeFrom),
      evidence,
    };
  } catch (error) {
    console.error(`${(error as Error).message}\n${usage}`);
    process.exit(2);
  }
}

const options = readOptions();
// Exiting ends the gateways and the database, which a signal's default action would leave running.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(130));
setTimeout(() => {
  console.error('The run passed its time limit.');
  process.exit(1);
}, timeLimitMs(options));

const lease = options.leaseSeconds ? `a lease of ${options.leaseSeconds} s` : 'the default lease';
console.log(`Seed ${options.seed}: ${options.tasks} tasks on three replicas, with ${lease}\n`);
const tell = (step: string): void => console.log(`${process.uptime().toFixed(0).padStart(4)} s  ${step}`);
const { figures, findings } = await runChaos(options, tell);
console.log();
for (const [name, value] of Object.entries(figures)) console.log(`${name.padEnd(35)}${value}`);
console.log();
const unchecked = options.upgradeFrom ? ['ledger', 'trail'] : ['upgrade'];
for (const [name, promise] of Object.entries(promises)) {
  if (unchecked.includes(name)) continue;
  const details = findings.broken.get(name as PromiseName) ?? [];
  console.log(details.length === 0 ? `ok      ${promise}` : `FAILED  ${promise} (${details.length})`);
  for (const detail of details.slice(0, shownPerPromise)) console.log(`          ${detail}`);
}
console.log(`\n${findings.broken.size === 0 ? 'Passed' : 'Failed'} in ${Math.round(process.uptime())} s`);
process.exit(findings.broken.size === 0 ? 0 : 1);
