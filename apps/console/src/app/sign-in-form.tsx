import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { cleanToken, tokenFor } from '../api/account.ts';
import { Field } from '../ui/field.tsx';
import { Problem } from '../ui/states.tsx';
import { onSubmit, useAction } from '../ui/use-action.ts';
import type { SessionControl } from './use-session.ts';

const methodKey = 'a2a-gateway.sign-in';
const methods = { token: 'Token or API key', password: 'Password' };

export function SignInForm({ signIn, username }: { signIn: SessionControl['signIn']; username?: string }): VNode {
  const [method, setMethod] = useState(() => localStorage.getItem(methodKey) ?? 'token');
  const { run, busy, error, clear } = useAction();

  async function submit(form: FormData): Promise<void> {
    const text = (name: string): string => String(form.get(name));
    const token =
      method === 'token' ? cleanToken(text('token')) : await tokenFor(text('username').trim(), text('password'));
    if (!/^[!-~]+$/.test(token)) throw new Error('That is not a token or an API key. Copy it again, in full.');
    await signIn(token, form.has('remember'));
    localStorage.setItem(methodKey, method);
  }

  return (
    <form class="stack" onSubmit={onSubmit((form) => run(() => submit(form)))}>
      <div class="segments">
        {Object.entries(methods).map(([id, label]) => (
          <button
            key={id}
            type="button"
            aria-pressed={id === method}
            onClick={() => {
              setMethod(id);
              clear();
            }}
          >
            {label}
          </button>
        ))}
      </div>
      {method === 'token' ? (
        <Field
          key="token"
          label="Token or API key"
          hint="The gateway prints a token at its first start, and “a2a-gateway token” makes more."
        >
          {(ids) => <input {...ids} name="token" type="password" autocomplete="off" required autofocus />}
        </Field>
      ) : (
        <>
          <Field label="Username">
            {(ids) => (
              <input
                {...ids}
                name="username"
                defaultValue={username}
                autocomplete="username"
                autocapitalize="none"
                required
              />
            )}
          </Field>
          <Field label="Password">
            {(ids) => <input {...ids} name="password" type="password" autocomplete="current-password" required />}
          </Field>
        </>
      )}
      <label class="check">
        <input type="checkbox" name="remember" /> Stay signed in on this device
      </label>
      <Problem message={error} />
      <button type="submit" class="primary" aria-busy={busy}>
        Sign in
      </button>
    </form>
  );
}
