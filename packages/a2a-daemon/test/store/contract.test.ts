import { storeContract } from '@a2a-gateway/engine/testing';
import { describe } from 'vitest';
import { databases } from '../support/stores.ts';

describe.each(databases)('$name', ({ create }) => storeContract(create));
