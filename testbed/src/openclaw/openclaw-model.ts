import {
  type ModelReply,
  type ModelRequest,
  type ModelScript,
  type ScriptedModel,
  startScriptedModel,
  textOfMessage,
} from '../model/scripted-model.ts';

/** A scripted model whose `prompt` is the caller's message, not the user message that OpenClaw adds after it. */
export async function startOpenClawModel(): Promise<ScriptedModel> {
  const scripts: { marker: string; script: ModelReply | ModelScript }[] = [{ marker: '', script: { tokens: ['OK'] } }];
  const model = await startScriptedModel((request) => {
    Object.assign(request, turnOf(request));
    const { script = {} } = scripts.findLast(({ marker }) => request.prompt.includes(marker)) ?? {};
    return typeof script === 'function' ? script(request) : script;
  });
  return { ...model, on: (marker, script) => void scripts.push({ marker, script }) };
}

/** Asks OpenClaw to run a shell command, then repeats what it reported. */
export function execScript(command: string): ModelScript {
  return ({ toolResults }) =>
    toolResults.length === 0
      ? { toolCalls: [{ name: 'exec', arguments: { command } }] }
      : { tokens: ['Result: ', ...toolResults] };
}

function turnOf({ body }: ModelRequest): Pick<ModelRequest, 'prompt' | 'toolResults'> {
  const start = body.messages.findLastIndex(
    (message) => message.role === 'user' && !textOfMessage(message).startsWith('<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>'),
  );
  const [user, ...later] = body.messages.slice(start);
  return {
    prompt: user ? textOfMessage(user) : '',
    toolResults: later.filter(({ role }) => role === 'tool').map(textOfMessage),
  };
}
