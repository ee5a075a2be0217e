import type { Settings } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { type ControlIds, Field } from '../../ui/field.tsx';
import { useWorkspace } from '../../workspace/workspace.ts';
import { type Edits, type Setting, toText } from './settings.ts';

/** A row's settings while they are being edited. */
export interface Draft {
  stored: Settings;
  /** What applies where the row says nothing. */
  inherited: Settings;
  edits: Edits;
  edit(key: string, text: string | undefined): void;
}

interface ControlProps {
  setting: Setting;
  draft: Draft;
  ids: ControlIds;
  locked: boolean;
}

function choiceLabel(text: string): string {
  return { true: 'Yes', false: 'No' }[text] ?? text;
}

/** A stored secret is never in the input, so typing cannot append to its mask. */
function SecretControl({ setting: { key, label }, draft, ids, locked }: ControlProps): VNode {
  const isStored = Boolean(draft.stored[key]);
  const isRemoved = draft.edits[key] === '';
  const storedNote = isRemoved ? 'Removed when you save' : 'Stored. Type to replace it';
  return (
    <div class="copy">
      <input
        {...ids}
        type="password"
        autocomplete="new-password"
        disabled={locked}
        placeholder={isStored ? storedNote : draft.inherited[key] ? 'Set in the defaults' : undefined}
        value={draft.edits[key] ?? ''}
        onInput={(event) => draft.edit(key, event.currentTarget.value || undefined)}
      />
      {isStored && !locked && (
        <button
          type="button"
          aria-label={`${isRemoved ? 'Keep' : 'Remove'} ${label}`}
          onClick={() => draft.edit(key, isRemoved ? undefined : '')}
        >
          {isRemoved ? 'Keep' : 'Remove'}
        </button>
      )}
    </div>
  );
}

function Control({ setting, draft, ids, locked }: ControlProps): VNode {
  const { key, kind } = setting;
  const value = draft.edits[key] ?? toText(setting, draft.stored[key]);
  const fallback = toText(setting, draft.inherited[key] ?? setting.fallback);
  const onInput = (event: Event): void => draft.edit(key, (event.currentTarget as HTMLInputElement).value);
  const shared = { ...ids, value, onInput, disabled: locked };

  if (kind === 'choice') {
    const choices = new Set([...setting.choices.map(String), ...(value ? [value] : [])]);
    return (
      <select {...shared}>
        <option value="">{fallback ? `Default (${choiceLabel(fallback)})` : 'Not set'}</option>
        {[...choices].map((choice) => (
          <option key={choice} value={choice}>
            {choiceLabel(choice)}
          </option>
        ))}
      </select>
    );
  }
  if (kind === 'json' || kind === 'long-text') {
    return <textarea {...shared} class={kind === 'json' ? 'mono' : undefined} rows={3} placeholder={fallback} />;
  }
  const inputMode = kind === 'number' ? 'decimal' : undefined;
  return <input {...shared} placeholder={fallback} inputMode={inputMode} autocomplete="off" autocapitalize="none" />;
}

export function SettingsFields({ settings, draft }: { settings: Setting[]; draft: Draft }): VNode {
  const { me } = useWorkspace();
  return (
    <>
      {settings.map((setting) => {
        const { key, label, kind, description = '' } = setting;
        const locked = setting.isAddress && me.role !== 'admin';
        const hint = locked ? `${description} Only an admin can change it.` : description;
        const Input = setting.isSecret ? SecretControl : Control;
        return (
          <Field key={key} label={label} code={key} hint={hint} wide={kind === 'long-text' || kind === 'json'}>
            {(ids) => <Input {...{ setting, draft, ids, locked }} />}
          </Field>
        );
      })}
    </>
  );
}
