import { DaemonError } from '@a2a-gateway/engine';
import { describe, expect, onTestFinished, test } from 'vitest';
import { toStoreError } from '../../src/store/sql/database-error.ts';
import { databases } from '../support/stores.ts';

const isOutage = (error: unknown) => DaemonError.is(error, 'unavailable');

describe.each(databases)('on $name', ({ create }) => {
  test('a value that the driver cannot send is a fault, and a closed store is unavailable', async () => {
    const database = await create();
    onTestFinished(database.close);
    const store = await database.open();
    const bug = () => {
      throw new TypeError('x is not a function');
    };
    const body = { toString: bug, toJSON: bug } as never;
    const error = await store.log.append({ partition: 'a#a', taskId: 't', seq: 2, body }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(Error);
    expect(isOutage(error)).toBe(false);
    await store.ping();
    await store.close();
    await expect(store.ping()).rejects.toSatisfy(isOutage);
  });
});

const coded = (code: string, Kind = Error) => Object.assign(new Kind('It failed'), { code });

test.each([
  ...['ECONNREFUSED', 'ECONNRESET', 'ENOTFOUND', 'EAI_AGAIN', 'EPIPE', 'ETIMEDOUT', 'CONNECT_TIMEOUT', '57014'],
  ...['CONNECTION_CLOSED', 'QUERY_TIMEOUT', 'CANCEL_UNANSWERED', 'TLS_HANDSHAKE_FAILED', 'CERT_HAS_EXPIRED'],
])('%s is an outage', (code) => {
  expect(toStoreError(coded(code))).toSatisfy(isOutage);
});

test.each([
  new TypeError('x is not a function'),
  new RangeError('Invalid string length'),
  new Error('Unexpected state'),
  coded('ERR_INVALID_ARG_TYPE', TypeError),
  coded('ERR_STREAM_NULL_VALUES', TypeError),
  coded('ERR_STRING_TOO_LONG'),
  coded('UNDEFINED_VALUE'),
  coded('MAX_PARAMETERS_EXCEEDED'),
])('$name $code is a fault, which keeps its stack and not its parameters', (error) => {
  const fault = toStoreError(Object.assign(error, { parameters: ['secret'] }));
  expect(isOutage(fault)).toBe(false);
  expect(fault.stack).toBe(error.stack);
  expect(fault).not.toHaveProperty('parameters');
});
