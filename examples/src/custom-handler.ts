// A handler of your own, tried and checked with no gateway or database.
import { checkHandler, runTurn } from '@a2a-gateway/handler/testing';
import converter from './converter-handler.ts';

const { text } = await runTurn(converter, { config: { converter_decimals: 2 }, message: '42', replies: ['km'] });
console.log(text);

await checkHandler(converter, {
  config: {},
  scenarios: [
    { message: '5000 m', expect: { text: '5000 m is 3.1 miles.' } },
    { message: '10', replies: ['km'], expect: { text: '10 km is 6.2 miles.' } },
    { message: 'far', expect: { state: 'rejected' } },
  ],
});
console.log('The handler keeps the contract.');
