export { storeContract, type TestDatabase } from './store-contract.ts';
