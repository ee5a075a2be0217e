import type { ComponentChildren, VNode } from 'preact';
import { Icon, type IconName } from './icon.tsx';
import { backAgain } from './use-action.ts';
import type { Load } from './use-load.ts';

export function Loading(): VNode {
  return (
    <p class="loading" role="status">
      <span class="spinner" /> Loading…
    </p>
  );
}

export function Problem({ message, retry }: { message?: string | null; retry?(): void }): VNode | null {
  if (!message) return null;
  if (message === backAgain)
    return (
      <p class="muted" role="status">
        {message}
      </p>
    );
  return (
    <div class="problem" role="alert">
      <Icon name="warning" />
      <p dir="auto">{message}</p>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function Empty(props: { icon: IconName; title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <Icon name={props.icon} />
      <h2>{props.title}</h2>
      <p>{props.children}</p>
    </div>
  );
}

/** A failed refresh is told below the data that it leaves standing, so that nothing is moved or covered. */
export function Loaded<Data>({ load, children }: { load: Load<Data>; children(data: Data): ComponentChildren }): VNode {
  const { data, error, reload } = load;
  if (data === undefined) return error ? <Problem message={error} retry={reload} /> : <Loading />;
  return (
    <>
      {children(data)}
      <Problem message={error && `This may be out of date. ${error}`} retry={reload} />
    </>
  );
}
