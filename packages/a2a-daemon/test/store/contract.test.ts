import { describe } from 'vitest';
import { databases } from '../support/stores.ts';
import { storeContract } from './contract/store-contract.ts';

describe.each(databases)('$name', ({ create }) => storeContract(create));
