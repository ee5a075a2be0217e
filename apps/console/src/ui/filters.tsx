import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Params } from '../workspace/route.ts';
import { useWorkspace } from '../workspace/workspace.ts';

/** A control for one parameter of a page's address. Changing it goes back to the list's first page. */
interface FilterProps {
  page: string;
  params: Params;
  name: string;
  label: string;
}

function useFilter({ page, params, name }: FilterProps): [string, (value: string) => void] {
  const { link } = useWorkspace();
  return [params[name] ?? '', (value) => location.replace(link(page, { ...params, [name]: value, after: undefined }))];
}

export function ChoiceFilter(props: FilterProps & { options: string[][] }): VNode {
  const [value, set] = useFilter(props);
  return (
    <select aria-label={props.label} value={value} onChange={(event) => set(event.currentTarget.value)}>
      {props.options.map(([id, text]) => (
        <option key={id} value={id}>
          {text ?? id}
        </option>
      ))}
    </select>
  );
}

export function TextFilter(props: FilterProps): VNode {
  const [value, set] = useFilter(props);
  const [typed, setTyped] = useState(value);
  useEffect(() => setTyped((now) => (now.trim() === value ? now : value)), [value]);
  useEffect(() => {
    if (typed.trim() === value) return;
    const timer = setTimeout(() => set(typed.trim()), 400);
    return () => clearTimeout(timer);
  }, [typed, JSON.stringify(props.params)]);
  return (
    <input
      type="search"
      dir="auto"
      aria-label={props.label}
      placeholder={props.label}
      maxLength={256}
      value={typed}
      onInput={(event) => setTyped(event.currentTarget.value)}
    />
  );
}
