import type { VNode } from 'preact';
import { Dialog } from '../ui/dialog.tsx';
import { Loading, Problem } from '../ui/states.tsx';
import { useRoute } from '../workspace/route.ts';
import { Door } from './door.tsx';
import { PartitionChooser } from './partition-chooser.tsx';
import { mayUse, onlyPartition, recentPartitions } from './partitions.ts';
import { Shell } from './shell.tsx';
import { SignInForm } from './sign-in-form.tsx';
import { useSession } from './use-session.ts';

/** Signing in leaves the address alone, so a link opens its page afterwards. */
export function App(): VNode {
  const route = useRoute();
  const { session, signIn, signOut, expire, retry } = useSession(route);

  if (session.state === 'checking') return <Loading />;
  if (session.state === 'unreachable') {
    return (
      <Door title="Cannot reach the gateway">
        <Problem message={session.problem} retry={retry} />
        <button type="button" class="quiet" onClick={signOut}>
          Sign out
        </button>
      </Door>
    );
  }
  if (session.state === 'signed-out') {
    return (
      <Door title="Sign in">
        {session.notice && <p class="notice">{session.notice}</p>}
        <SignInForm signIn={signIn} />
      </Door>
    );
  }

  const { me, credentials } = session;
  const partition = route.params.partition ?? onlyPartition(me) ?? recentPartitions(me)[0];
  if (route.page === 'partition' || partition === undefined || !mayUse(me, partition)) {
    return <PartitionChooser me={me} credentials={credentials} route={route} signOut={signOut} />;
  }
  const expired = session.state === 'expired';
  return (
    <>
      <Shell
        key={JSON.stringify([me.subject, me.role, partition])}
        {...{ me, credentials, partition, route, expired, expire, signOut }}
      />
      {expired && (
        <Dialog title="Your session has ended" covers onClose={signOut}>
          <p class="muted">Sign in again to carry on where you were, with what you typed.</p>
          <SignInForm signIn={signIn} username={me.subject} />
          <button type="button" class="quiet" onClick={signOut}>
            Sign out
          </button>
        </Dialog>
      )}
    </>
  );
}
