import type { Subscription, TaskView } from '@a2a-gateway/engine';
import { validTraceparent } from '@a2a-gateway/engine';
import type { A2aCall } from '../../protocol/call.ts';
import { type ReplyMessage, replyTo } from './reply.ts';
import { readSendParams, type SendParams, toSendRequest } from './send-params.ts';
import { answerApproval, dryRun, registerAgent, routeMessage } from './side-operations.ts';

/** Gives the task that the message went to, or the reply of an operation that runs none. */
export async function startSend(call: A2aCall, params: SendParams): Promise<Subscription | ReplyMessage> {
  const { services, access } = call;
  switch (params.metadata.operation) {
    case 'approval_response':
      return answerApproval(services, access, params);
    case 'agent_registration':
      return registerAgent(services, access, params);
    case 'message_routing':
      return routeMessage(services, access, params);
    default:
      if (params.metadata.task_data.dry_run) return dryRun(services, access, params);
      return services.engine.tasks(access).stream({
        ...toSendRequest(params),
        traceparent: validTraceparent(call.traceparent),
        delegation: call.delegation,
      });
  }
}

/** Someone else can answer an approval while the caller waits. Only the caller can answer a question. */
function waitThroughApprovals(subscription: Subscription): Promise<TaskView> {
  return new Promise((resolve) => {
    if (subscription.snapshot.pause?.kind === 'question') subscription.close();
    subscription.listen(
      (update) => {
        if (update.type === 'status' && update.task.pause?.kind === 'question') subscription.close();
      },
      () => resolve(subscription.current()),
    );
  });
}

/** Sends a message and waits for the whole reply. */
export async function send(call: A2aCall, { streams }: { streams: boolean }): Promise<ReplyMessage> {
  const params = readSendParams(call.params);
  const started = await startSend(call, params);
  if (!('snapshot' in started)) return started;
  call.onLeave(() => started.close());
  const staysOpen = (streams || params.metadata.stream) && started.notice === undefined;
  return replyTo(await (staysOpen ? waitThroughApprovals(started) : started.settled()), started.notice);
}
