import { HandlerError } from '@a2a-gateway/handler';

function detailsOf(error: unknown): { code?: unknown; reason?: unknown } {
  return (error as { details?: object } | undefined)?.details ?? {};
}

/** The client's own messages are not passed on, because they hold internal addresses. */
export function connectFailureOf(cause: unknown): HandlerError {
  const code = String(detailsOf(cause).code);
  if (code === 'PAIRING_REQUIRED') {
    return new HandlerError(
      'OpenClaw has not paired with this gateway. On its host, find a2a-gateway in `openclaw devices list` ' +
        'and run `openclaw devices approve <request id>`.',
      { code: 'unauthorized', cause },
    );
  }
  if (/^(AUTH|DEVICE)_[A-Z_]+$/.test(code)) {
    return new HandlerError(`OpenClaw refused the operator connection (${code}). Check openclaw_api_key.`, {
      code: 'unauthorized',
      cause,
    });
  }
  return new HandlerError(
    "Cannot open OpenClaw's operator WebSocket. Check that OpenClaw is running and that openclaw_api_url passes WebSockets.",
    { code: 'unreachable', cause },
  );
}

/** Whether OpenClaw refused a decision because the approval had expired or had been decided otherwise. */
export function isApprovalGone(error: unknown): boolean {
  const { reason } = detailsOf(error);
  return reason === 'APPROVAL_NOT_FOUND' || reason === 'APPROVAL_ALREADY_RESOLVED';
}
