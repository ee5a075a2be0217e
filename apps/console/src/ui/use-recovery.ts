import { useEffect, useRef } from 'preact/hooks';
import { gateway } from '../api/http.ts';

/** While `isDown`, calls back the next time that the gateway answers any request. */
export function useRecovery(isDown: boolean, onBack: () => void): void {
  const latest = useRef(onBack);
  latest.current = onBack;
  useEffect(() => {
    if (!isDown) return;
    const listener = (): void => latest.current();
    gateway.addEventListener('answer', listener, { once: true });
    return () => gateway.removeEventListener('answer', listener);
  }, [isDown]);
}
