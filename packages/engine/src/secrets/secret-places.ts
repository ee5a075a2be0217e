import type { AgentHandler, Json } from '@a2a-gateway/handler';
import { settingName } from '../agents/levels.ts';
import { SecretMask } from '../agents/secret-mask.ts';
import type { Place } from '../keyring.ts';
import type { LogEntry, PushConfig } from '../log/task-event.ts';
import { isJsonObject } from '../storable.ts';
import type { AgentRecord, SettingRecord } from '../store/records.ts';
import type { TaskRef } from '../store/store.ts';

export type SecretChange = (value: Json, place: Place) => Json;

/** Of the engine's own notes, only those on retired backends hold secrets. */
const otherNotes = /^#(?!retired:)/;

function inConfig(config: PushConfig, place: Place, change: SecretChange): PushConfig {
  const { url, token, signingSecret, authentication } = config;
  const changed = (value: string | undefined, field: string): string | undefined =>
    value && String(change(value, [...place, config.id, field]));
  return {
    ...config,
    // A chat service's webhook has its credential in the address.
    url: String(changed(url, 'url')),
    token: changed(token, 'token'),
    signingSecret: changed(signingSecret, 'signingSecret'),
    authentication: authentication && {
      ...authentication,
      credentials: changed(authentication.credentials, 'credentials'),
    },
  };
}

/** Knows where stored data holds secrets. Each method gives a copy in which every secret went through `change`. */
export class SecretPlaces {
  readonly #mask: SecretMask;

  constructor(handlers: readonly AgentHandler[]) {
    this.#mask = new SecretMask(handlers);
  }

  inAgent(partition: string, record: AgentRecord, change: SecretChange): AgentRecord {
    return { ...record, metadata: this.#inSettings(record.metadata, '', [partition, 'agent', record.id], change) };
  }

  inSetting(partition: string, record: SettingRecord, change: SecretChange): SettingRecord {
    if (otherNotes.test(partition)) return record;
    return { ...record, setting: this.#inSettings(record.setting, '', [partition, 'setting', record.id], change) };
  }

  /** It gives the very same text if no secret changed. */
  inEntry({ partition, taskId }: TaskRef, body: string, change: SecretChange): string {
    if (!body.includes('"type":"push-set"')) return body;
    const entry: LogEntry = JSON.parse(body);
    let hasChanged = false;
    const noting: SecretChange = (value, place) => {
      const changed = change(value, place);
      hasChanged ||= changed !== value;
      return changed;
    };
    for (const event of entry.events)
      if (event.type === 'push-set') event.config = inConfig(event.config, [partition, 'task', taskId], noting);
    return hasChanged ? JSON.stringify(entry) : body;
  }

  /** A list's items are told apart by their ids, as a pool can be put in another order. */
  #inSettings(value: Json, key: string, place: Place, change: SecretChange): Json {
    if (this.#mask.covers(value, key)) return change(value, place);
    if (Array.isArray(value))
      return value.map((item) =>
        this.#inSettings(
          item,
          '',
          [...place, isJsonObject(item) && typeof item.id === 'string' ? item.id : ''],
          change,
        ),
      );
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value);
    return Object.fromEntries(
      entries.map(([name, item]) => [name, this.#inSettings(item, name, [...place, settingName(name)], change)]),
    );
  }
}
