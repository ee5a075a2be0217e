import { useRef, useState } from 'preact/hooks';
import { messageOf } from '../api/http.ts';

export interface Action {
  /** Does nothing while an earlier run is under way, so a button need not be disabled and lose the focus. */
  run(work: () => Promise<unknown>): Promise<void>;
  busy: boolean;
  error: string | undefined;
  clear(): void;
}

export function useAction(): Action {
  const running = useRef(false);
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  return {
    busy: state.busy,
    error: state.error,
    clear: () => setState({ busy: running.current }),
    async run(work) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      const error = await work().then(() => undefined, messageOf);
      running.current = false;
      setState({ busy: false, error });
    },
  };
}

export function onSubmit(handle: (form: FormData) => unknown): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    handle(new FormData(event.currentTarget as HTMLFormElement));
  };
}
