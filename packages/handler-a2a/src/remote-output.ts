import { isDeepStrictEqual } from 'node:util';
import type { AgentEvent, Artifact, Part } from '@a2a-gateway/handler';
import type { Artifact as RemoteArtifact } from '@a2a-js/sdk';
import { fromRemoteParts, plainText } from './parts.ts';

/** Mirrors a remote task's artifacts. The first that is all text is the answer; the others pass through. */
export class RemoteOutput {
  readonly #artifacts = new Map<string, Artifact>();
  readonly #unsent = new Set<string>();
  answerId: string | undefined;
  /** Unknown after `resume`, until the first snapshot replaces it. */
  text: string | undefined;

  constructor(known: { answerId?: string | undefined; text?: string }) {
    this.answerId = known.answerId;
    this.text = known.text;
  }

  *update(remote: RemoteArtifact, append: boolean): Generator<AgentEvent> {
    const { artifactId: id } = remote;
    let parts = fromRemoteParts(remote.parts);
    if (!this.#artifacts.has(id) && parts.length > 0 && parts.every(({ type }) => type === 'text'))
      this.answerId ??= id;
    if (id === this.answerId) {
      yield* append ? this.#append(plainText(parts)) : this.setText(plainText(parts));
      parts = parts.filter(({ type }) => type !== 'text');
    }
    if (parts.length === 0) return;

    const earlier = this.#artifacts.get(id);
    const artifact = {
      id: `remote-${id}`,
      name: remote.name || earlier?.name,
      description: remote.description || earlier?.description,
      parts: joinText([...((append && earlier?.parts) || []), ...parts]),
    };
    if (isDeepStrictEqual(artifact, earlier)) return;
    this.#artifacts.set(id, artifact);
    this.#unsent.add(id);
  }

  /** An artifact event replaces the whole artifact, so one for each chunk would be quadratic. */
  *flush(): Generator<AgentEvent> {
    for (const id of this.#unsent) yield { type: 'artifact', artifact: this.#artifacts.get(id) as Artifact };
    this.#unsent.clear();
  }

  *setText(text: string): Generator<AgentEvent> {
    if (this.text !== undefined && text.startsWith(this.text)) return yield* this.#append(text.slice(this.text.length));
    this.text = text;
    yield { type: 'replace-text', text };
  }

  *#append(text: string): Generator<AgentEvent> {
    if (!text) return;
    this.text = (this.text ?? '') + text;
    yield { type: 'text', text };
  }
}

function joinText(parts: readonly Part[]): Part[] {
  const joined: Part[] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (last?.type === 'text' && part.type === 'text') joined.splice(-1, 1, { ...last, text: last.text + part.text });
    else joined.push(part);
  }
  return joined;
}
