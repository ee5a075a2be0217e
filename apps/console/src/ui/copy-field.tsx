import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';

export function CopyField({ label, value }: { label: string; value: string }): VNode {
  const input = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState<string>();

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(value);
      setOutcome('Copied');
    } catch {
      // Browsers have no clipboard for a page on plain HTTP, other than on localhost.
      input.current?.select();
      setOutcome('Selected');
    }
    setTimeout(() => setOutcome(undefined), 2000);
  }

  return (
    <div class="copy">
      <input
        ref={input}
        class="mono"
        aria-label={label}
        value={value}
        readOnly
        onFocus={() => input.current?.select()}
      />
      <button type="button" aria-live="polite" onClick={copy}>
        {outcome ?? `Copy ${label}`}
      </button>
    </div>
  );
}
