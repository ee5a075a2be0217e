import { hashSync } from 'bcryptjs';
import { expect, test } from 'vitest';
import { createLocalProvider } from '../src/index.ts';
import { secret } from './support.ts';

async function loginWith(cost) {
  const users = [{ username: 'alice', passwordHash: hashSync('right', cost), roles: [] }];
  return (await createLocalProvider({ secret, users })).login;
}

test('the event loop goes on turning while a password is checked', async () => {
  const login = await loginWith(10);
  await login('alice', 'right');
  let turns = 0;
  let next = setImmediate(function turn() {
    turns++;
    next = setImmediate(turn);
  });
  await login('alice', 'right');
  clearImmediate(next);
  // On the loop, bcryptjs gives up one turn in 100 ms.
  expect(turns).toBeGreaterThan(50);
});

test('a flood of guesses is cut short, and another address goes ahead of it', async () => {
  const login = await loginWith(4);
  const outcomes = [];
  const note = (attempt) =>
    attempt
      .then(
        () => 200,
        ({ status }) => status,
      )
      .then((status) => outcomes.push(status));
  const guesses = Array.from({ length: 50 }, () => note(login('nobody', 'wrong', 'flood')));
  await Promise.all([...guesses, note(login('alice', 'right', 'office'))]);
  expect(outcomes.toSorted()).toEqual([200, ...Array(32).fill(401), ...Array(18).fill(503)]);
  expect(outcomes.slice(0, 18)).not.toContain(401);
  // Signing the token takes a moment, in which more guesses may be checked.
  expect(outcomes.indexOf(200)).toBeLessThan(45);
});
