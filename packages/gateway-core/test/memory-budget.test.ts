import { getHeapStatistics } from 'node:v8';
import { expect, test } from 'vitest';
import { createMemoryBudget } from '../src/index.ts';

function fill(budget, partition) {
  const holds = [];
  for (let hold = budget.tryHold(partition, 1); hold; hold = budget.tryHold(partition, 1)) holds.push(hold);
  return holds;
}

test('each partition leaves room for the next, and so do callers who have not signed in', () => {
  const budget = createMemoryBudget({ bytes: 900 });
  const filled = [undefined, 'a#a', 'a#b'].map((partition) => fill(budget, partition));
  expect(filled.map((holds) => holds.length)).toEqual([600, 200, 66]);
  expect(budget.tryHold('a#quiet', 20)).toBeDefined();
  for (const hold of filled.flat()) hold.release();
  expect(budget.heldBytes()).toBe(20);
});

test('what cannot be refused stops its own partition, and no other', () => {
  const budget = createMemoryBudget({ bytes: 900 });
  const hold = budget.hold('a#a', 10);
  hold.resize(5000);
  expect([budget.heldBytes(), budget.tryHold('a#a', 1)]).toEqual([5000, undefined]);
  expect(fill(budget, 'a#b')).toHaveLength(120);
  hold.release();
  hold.release();
  hold.resize(7);
  expect(budget.heldBytes()).toBe(120);
});

test('work larger than the budget runs alone', () => {
  const budget = createMemoryBudget({ bytes: 900 });
  const first = budget.tryHold('a#a', 2000);
  expect([budget.tryHold('a#a', 2000), budget.tryHold('a#b', 2000)]).toEqual([undefined, undefined]);
  first.release();
  expect(budget.tryHold('a#b', 2000)).toBeDefined();
});

test('the size comes from the heap, or is a whole number', () => {
  expect(createMemoryBudget().bytes / getHeapStatistics().heap_size_limit).toBeCloseTo(0.4);
  expect(() => createMemoryBudget({ bytes: 0 })).toThrow('whole number above 0');
});
