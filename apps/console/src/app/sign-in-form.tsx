import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { cleanToken, tokenFor } from '../api/account.ts';
import { staysSignedIn } from '../api/credentials.ts';
import { leaveForProvider, signInMethods } from '../api/redirect.ts';
import { Field } from '../ui/field.tsx';
import { Loading, Problem } from '../ui/states.tsx';
import { onSubmit, useAction } from '../ui/use-action.ts';
import type { SessionControl } from './use-session.ts';

// Without the prefix of what a sign-out removes.
const methodKey = 'a2a-gateway:sign-in';
const labels = { redirect: 'Single sign-on', token: 'Token or API key', password: 'Password' };
type Method = keyof typeof labels;

function useMethods(): Method[] | undefined {
  const [offered, setOffered] = useState<Record<Method, boolean>>();
  useEffect(() => {
    void signInMethods()
      .catch(() => ({ password: true, redirect: false }))
      .then((methods) => setOffered({ ...methods, token: true }));
  }, []);
  return offered && (Object.keys(labels) as Method[]).filter((method) => offered[method]);
}

function Fields({ method, username }: { method: Method; username?: string }): VNode {
  if (method === 'redirect')
    return (
      <p class="muted">
        You go to your organisation’s sign-in page, and come back here.
        {username && ' A secret that you typed, or a file that you attached, is not kept.'}
      </p>
    );
  if (method === 'token') {
    return (
      <Field
        label="Token or API key"
        hint="The gateway prints a token at its first start, and “a2a-gateway token” makes more."
      >
        {(ids) => <input {...ids} name="token" type="password" autocomplete="off" required autofocus />}
      </Field>
    );
  }
  return (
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
  );
}

export function SignInForm({ signIn, username }: { signIn: SessionControl['signIn']; username?: string }): VNode {
  const methods = useMethods();
  const [chosen, setChosen] = useState(() => localStorage.getItem(methodKey));
  const [stays, setStays] = useState(staysSignedIn);
  const { run, busy, error, clear } = useAction();
  if (!methods) return <Loading />;
  const method = methods.find((offered) => offered === chosen) ?? (methods[0] as Method);

  async function submit(form: FormData): Promise<void> {
    localStorage.setItem(methodKey, method);
    if (method === 'redirect') return leaveForProvider(stays);
    const text = (name: string): string => String(form.get(name));
    const token =
      method === 'token' ? cleanToken(text('token')) : await tokenFor(text('username').trim(), text('password'));
    if (!/^[!-~]+$/.test(token)) throw new Error('That is not a token or an API key. Copy it again, in full.');
    await signIn({ token }, stays);
  }

  return (
    <form class="stack" onSubmit={onSubmit((form) => run(() => submit(form)))}>
      {methods.length > 1 && (
        <div class="segments">
          {methods.map((id) => (
            <button
              key={id}
              type="button"
              aria-pressed={id === method}
              onClick={() => {
                setChosen(id);
                clear();
              }}
            >
              {labels[id]}
            </button>
          ))}
        </div>
      )}
      <Fields key={method} method={method} username={username} />
      <label class="check">
        <input type="checkbox" checked={stays} onChange={() => setStays(!stays)} /> Stay signed in on this device
      </label>
      <Problem message={error} />
      <button type="submit" class="primary" aria-busy={busy}>
        Sign in
      </button>
    </form>
  );
}
