import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';

/** What ties a control to its label and hint. */
export interface ControlIds {
  id: string;
  'aria-describedby': string | undefined;
}

interface FieldProps {
  label: string;
  /** The setting's name in the API and in error messages. */
  code?: string;
  hint?: string;
  wide?: boolean;
  children(ids: ControlIds): ComponentChildren;
}

export function Field({ label, code, hint, wide, children }: FieldProps): VNode {
  const id = useId();
  return (
    <div class={wide ? 'field wide' : 'field'}>
      <div class="field-name">
        <label for={id}>{label}</label>
        {code && <code>{code}</code>}
      </div>
      {children({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}
