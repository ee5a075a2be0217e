import type { Row } from '../rows/row.ts';
import { memoryCases } from './memory-cases.ts';
import { queueCases } from './queue-cases.ts';
import { type Case, Scene } from './scene.ts';
import { workCases } from './work-cases.ts';

function besideQuietTenant({ title, run, ...setting }: Case): Row {
  return {
    title,
    async run(bench) {
      const scene = await Scene.start(bench, setting);
      await scene.addQuietTenant();
      // A replica that crashes fails the case's next step, and the verdict says why.
      const findings = await run(scene).catch((error: Error) => [
        { what: 'the loud tenant', measured: error.message, met: false },
      ]);
      return [...findings, ...(await scene.verdict())];
    },
  };
}

export const neighbours: [string, Row][] = Object.entries({ ...memoryCases, ...workCases, ...queueCases }).map(
  ([name, loud]) => [`neighbours/${name}`, besideQuietTenant(loud)],
);
