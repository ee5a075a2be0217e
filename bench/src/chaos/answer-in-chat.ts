import { Refusal, type Target } from '../client/a2a-client.ts';
import { type PlannedTask, tenants } from './plan.ts';
import type { Random } from './random.ts';
import { onAnyReplica, type Scene } from './scene.ts';

interface Answer {
  plan: PlannedTask;
  taskId: string;
  verdict: string;
  random: Random;
}

/** The reply's status, and the start of its body. */
async function say({ url, token }: Target, at: string, { plan, verdict }: Answer): Promise<[number, string]> {
  const model = url.split('/').filter(Boolean).at(-1);
  const response = await fetch(new URL(`/a2a/${at}/v1/chat/completions`, url), {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'x-chat-id': plan.contextId },
    body: JSON.stringify({ model, stream: true, messages: [{ role: 'user', content: verdict }] }),
    signal: AbortSignal.timeout(5_000),
  });
  for await (const chunk of response.body ?? []) {
    const text = Buffer.from(chunk).toString();
    if (response.status >= 500) throw new Refusal(response.status, text);
    return [response.status, text];
  }
  throw new Error('The reply was empty.');
}

/**
 * Answers an approval over OpenAI's protocol, after another tenant has tried the same words at either address. It
 * returns false if the chat had no such approval.
 */
export async function answerInChat(scene: Scene, answer: Answer): Promise<boolean> {
  const { plan, taskId, verdict, random } = answer;
  const errand = { agentId: plan.agentId, random, among: scene.cluster.upgraded };
  const other = random.pick(tenants.filter((tenant) => tenant !== plan.tenant));
  const at = random.pick([other, plan.tenant]);
  const foreign = await onAnyReplica(scene, { ...errand, tenant: other }, (target) => say(target, at, answer));
  if (Array.isArray(foreign))
    scene.findings.require(
      foreign[0] === (at === other ? 404 : 403),
      'tenants',
      `${other} sent "${verdict}": ${foreign}`,
    );

  const own = await onAnyReplica(scene, { ...errand, tenant: plan.tenant }, (target) =>
    say(target, plan.tenant, answer),
  );
  if (!Array.isArray(own)) return true;
  if (own[1].includes('approval_not_found')) return false;
  const isAnswered =
    own[0] === 200 ? own[1].includes(`chatcmpl-${taskId}`) : /approval_decided|has lapsed/.test(own[1]);
  scene.findings.require(isAnswered, 'faultless', `${plan.name} sent "${verdict}" in a chat: ${own}`);
  return true;
}
