import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Problem } from './states.tsx';
import { useAction } from './use-action.ts';

interface DialogProps {
  title: string;
  /** Hides the page behind it, and ignores a stray Escape. */
  covers?: boolean;
  onClose(): void;
  children: ComponentChildren;
}

export function Dialog({ title, covers, onClose, children }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const id = useId();
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => queueMicrotask(() => opener?.focus({ preventScroll: true }));
  }, []);
  return (
    <dialog
      ref={dialog}
      class={covers ? 'card covers' : 'card'}
      aria-labelledby={id}
      onCancel={(event) => covers && event.preventDefault()}
      onClose={onClose}
    >
      <div class="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface ConfirmProps {
  label: string;
  question: string;
  consequence: ComponentChildren;
  act(): Promise<unknown>;
}

/** A button for what cannot be undone. */
export function ConfirmButton({ label, question, consequence, act }: ConfirmProps): VNode {
  const [asking, setAsking] = useState(false);
  const { run, busy, error, clear } = useAction();
  const close = (): void => {
    setAsking(false);
    clear();
  };
  return (
    <>
      <button type="button" class="danger" onClick={() => setAsking(true)}>
        {label}
      </button>
      {asking && (
        <Dialog title={question} onClose={close}>
          <div class="stack muted">{consequence}</div>
          <Problem message={error} />
          <div class="row end">
            <button type="button" onClick={close}>
              Keep it
            </button>
            <button type="button" class="danger solid" aria-busy={busy} onClick={() => run(() => act().then(close))}>
              {label}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
