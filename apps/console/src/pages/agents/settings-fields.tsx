import type { Settings } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { type ControlIds, Field } from '../../ui/field.tsx';
import { useWorkspace } from '../../workspace/workspace.ts';
import { parseRules, RulesField } from './rules-field.tsx';
import { type Edits, editOf, type Setting, toText } from './settings.ts';

/** A row's settings while they are being edited. */
export interface Draft {
  stored: Settings;
  /** What applies where the row says nothing. */
  inherited: Settings;
  edits: Edits;
  edit(key: string, text: string | undefined): void;
  agentId?: string;
}

interface ControlProps {
  setting: Setting;
  draft: Draft;
  ids: ControlIds;
  locked: boolean;
  /** Whether the row has a backend address of its own, and whether that is the stored one. */
  address?: 'stored' | 'new';
}

const ruleKeys = ['approval_rules', 'tool_approval_rules'];

function textOf(setting: Setting, { edits, stored }: Draft): string {
  return editOf(setting, edits) ?? toText(setting, stored[setting.key]);
}

function addressOf(settings: Setting[], draft: Draft): ControlProps['address'] {
  const addresses = settings.filter(({ isAddress }) => isAddress);
  if (addresses.every((address) => textOf(address, draft).trim() === '')) return undefined;
  const isStored = (address: Setting): boolean =>
    textOf(address, draft).trim() === toText(address, draft.stored[address.key]);
  return addresses.every(isStored) ? 'stored' : 'new';
}

function secretNote({ setting: { key }, draft, address }: ControlProps): string | undefined {
  if (!draft.stored[key]) {
    if (address) return 'This address needs its own key';
    return draft.inherited[key] ? 'Set in the defaults' : undefined;
  }
  if (draft.edits[key] === '') return 'Removed when you save';
  return address === 'new' ? 'Enter it again for the new address' : 'Stored. Type to replace it';
}

function choiceLabel(text: string): string {
  return { true: 'Yes', false: 'No' }[text] ?? text;
}

/** A stored secret is never in the input, so typing cannot append to its mask. */
function SecretControl(props: ControlProps): VNode {
  const {
    setting: { key, label },
    draft,
    ids,
    locked,
  } = props;
  const isStored = Boolean(draft.stored[key]);
  const isRemoved = draft.edits[key] === '';
  return (
    <div class="copy">
      <input
        {...ids}
        type="password"
        autocomplete="new-password"
        disabled={locked}
        placeholder={secretNote(props)}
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

function Control({ setting, draft, ids, locked, address }: ControlProps): VNode {
  const { key, kind } = setting;
  const value = textOf(setting, draft);
  const inherited = setting.isAddress && address ? undefined : draft.inherited[key];
  const fallback = toText(setting, inherited ?? setting.fallback);
  const onInput = (event: Event): void => draft.edit(key, (event.currentTarget as HTMLInputElement).value);
  const shared = { ...ids, value, onInput, disabled: locked, dir: kind === 'json' ? 'ltr' : 'auto' } as const;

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
  const address = addressOf(settings, draft);
  return (
    <>
      {settings.map((setting) => {
        const { key, label, kind, description = '' } = setting;
        const text = textOf(setting, draft);
        if (ruleKeys.includes(key) && parseRules(text)) {
          const inherited = toText(setting, draft.inherited[key]);
          const onChange = (next: string): void => draft.edit(key, next);
          return <RulesField key={key} {...{ setting, text, inherited, onChange }} agentId={draft.agentId} />;
        }
        const locked = (setting.isAddress || key.startsWith('price_per_')) && me.role !== 'admin';
        const hint = [
          description,
          locked && !description.includes('Only an admin') && 'Only an admin can change it.',
          setting.isSecret && address && !text && 'None is inherited, so enter it if the backend asks for one.',
        ]
          .filter(Boolean)
          .join(' ');
        const Input = setting.isSecret ? SecretControl : Control;
        return (
          <Field key={key} label={label} code={key} hint={hint} wide={kind === 'long-text' || kind === 'json'}>
            {(ids) => <Input {...{ setting, draft, ids, locked, address }} />}
          </Field>
        );
      })}
    </>
  );
}
