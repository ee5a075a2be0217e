import type { AgentHandler, Json } from '@a2a-gateway/handler';
import { DaemonError } from '../daemon-error.ts';
import type { Level, Levels } from './levels.ts';

const silvaEngineTypes: ReadonlyMap<string, string> = new Map([['a2a_proxy', 'a2a']]);

/** `String` throws for an object with a field named `toString`. */
function asText(value: Json): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

/** SilvaEngine names a Python module and class. They only pick among our handlers; nothing is imported. */
function typeAt({ agent_type: type, module_name: module, class_name: className }: Level): string | undefined {
  if (type !== undefined) return asText(type);
  if (module !== undefined)
    return /(?:^|\.)(?:a2a_)?(\w+?)_handler$/.exec(asText(module))?.[1]?.replace(/^proxy$/, 'a2a') ?? asText(module);
  return className === undefined
    ? undefined
    : asText(className)
        .replace(/(Agent)?Handler$/, '')
        .toLowerCase();
}

/** With no type at any level, the first handler is used. */
export function selectHandler(handlers: readonly AgentHandler[], levels: Levels): AgentHandler {
  const type = levels.map(typeAt).find((candidate) => candidate !== undefined);
  const handler =
    type === undefined
      ? handlers[0]
      : handlers.find(({ name }) => name === type || name === silvaEngineTypes.get(type));
  if (handler) return handler;
  const known = handlers.map(({ name }) => name).join(', ');
  throw new DaemonError(
    'agent-misconfigured',
    `No handler is registered for the agent type "${type}". Set agent_type to one of: ${known}.`,
  );
}
