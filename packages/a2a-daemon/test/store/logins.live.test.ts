import { storeContract } from '@a2a-gateway/engine/testing';
import { describe } from 'vitest';
import { postgresDatabase } from '../support/stores.ts';

// The ordinary tests run the contract as a superuser.
describe.each(['owner', 'hosted'] as const)('PostgreSQL with a login that is %s', (login) =>
  storeContract(() => postgresDatabase(login)),
);
