import type { DynamoDbStoreOptions } from '@a2a-gateway/store-dynamodb';
import type { Variables } from './variables.ts';

/** What is not set here, the AWS SDK finds in its own variables, files and roles. */
export function readDynamoDb(variables: Variables): DynamoDbStoreOptions {
  const hasKeys = variables.nameOf(['aws_access_key_id', 'aws_secret_access_key']) !== undefined;
  const reason = 'with the other AWS key. Set neither to use a role';
  return {
    client: {
      region: variables.text('region_name'),
      endpoint: variables.httpUrl('DYNAMODB_ENDPOINT'),
      credentials: hasKeys
        ? {
            accessKeyId: variables.required('aws_access_key_id', reason),
            secretAccessKey: variables.required('aws_secret_access_key', reason),
          }
        : undefined,
    },
    tablePrefix: variables.parse('DYNAMODB_TABLE_PREFIX', 'letters, digits, ".", "_" and "-"', (text) =>
      /^[\w.-]{1,200}$/.test(text) ? text : undefined,
    ),
    migrate: variables.flag('initialize_tables'),
  };
}
