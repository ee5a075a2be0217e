import { type DynamoDBDocumentClient, GetCommand } from '@aws-sdk/lib-dynamodb';
import { send } from './requests.ts';
import { partitionKey, schemas } from './schema.ts';
import { hashKey } from './table.ts';

/** DynamoDB's time, from the Date header of a reply. If a proxy has removed that, it gives this machine's. */
export async function readClock(client: DynamoDBDocumentClient, gatewayTable: string): Promise<Date> {
  const Key = { [partitionKey]: hashKey('', 'ping'), [schemas.gateway.range]: 'ping' };
  const command = new GetCommand({ TableName: gatewayTable, Key });
  let stated = Number.NaN;
  command.middlewareStack.add(
    (next) => async (request) => {
      const result = await next(request);
      stated = Date.parse((result.response as { headers: Record<string, string> }).headers.date ?? '');
      return result;
    },
    { step: 'deserialize' },
  );
  await send(client.send(command));
  // The header drops the milliseconds.
  return Number.isNaN(stated) ? new Date() : new Date(stated + 500);
}
