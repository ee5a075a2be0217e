import { useRef, useState } from 'preact/hooks';
import { isOutage, messageOf } from '../api/http.ts';
import { useRecovery } from './use-recovery.ts';

/** Takes the place of an outage's error once the outage is over. */
export const backAgain =
  'The connection is back. Your last action was not confirmed: check it, and try again if need be.';

export interface Action {
  /** Does nothing while an earlier run is under way, so a button need not be disabled and lose the focus. */
  run(work: () => Promise<unknown>): Promise<void>;
  busy: boolean;
  error: string | undefined;
  clear(): void;
}

export function useAction(): Action {
  const running = useRef(false);
  const [state, setState] = useState<{ busy: boolean; error?: string; isDown?: boolean }>({ busy: false });
  useRecovery(state.isDown === true, () =>
    setState((last) => (last.isDown ? { busy: false, error: backAgain } : last)),
  );
  return {
    busy: state.busy,
    error: state.error,
    clear: () => setState({ busy: running.current }),
    async run(work) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      const outcome = await work().then(
        () => ({}),
        (error: unknown) => ({ error: messageOf(error), isDown: isOutage(error) }),
      );
      running.current = false;
      setState({ busy: false, ...outcome });
    },
  };
}

export function onSubmit(handle: (form: FormData) => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    handle(new FormData(event.currentTarget as HTMLFormElement));
  };
}
