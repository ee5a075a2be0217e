import { expect, test } from 'vitest';
import { TaskPicture } from '../src/client/wire.ts';
import { checkAnswer } from '../src/speed/rig/load.ts';
import { answerOf } from '../src/speed/script.ts';

const script = { id: 1, tokens: 5, everyMs: 0 };
const answer = answerOf(script);
const task = (text: string, state = 'TASK_STATE_COMPLETED') =>
  TaskPicture.of({ id: 't', status: { state }, artifacts: [{ artifactId: 'answer', parts: [{ text }] }] });

test('the load accepts only a completed task with its own whole answer', () => {
  expect(() => checkAnswer(task(answer), script)).not.toThrow();
  expect(() => checkAnswer(task(answer, 'TASK_STATE_WORKING'), script)).toThrow('is working');
  for (const wrong of [answer.slice(0, -5), answer + answer.slice(-5), answerOf({ ...script, id: 2 })]) {
    expect(() => checkAnswer(task(wrong), script)).toThrow('wrong answer');
  }
});
