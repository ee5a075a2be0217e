export { type DynamoDbStoreOptions, openDynamoDbStore } from './dynamodb-store.ts';
