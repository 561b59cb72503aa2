import { expect, test } from 'vitest';
import { api } from '../support/api.mjs';

const outputs = {
  'http-1': { items: [{ id: 7 }], none: null, zero: 0, text: '{{http-1.zero}} $& $1', 'odd.key': 1 },
  trigger_webhook: { body: 'first' },
  trigger_cron: { body: 'second' },
};

test.each([
  ['{{http-1.items}}', [{ id: 7 }]],
  ['{{ http-1 . items . 0 . id }}', 7],
  ['{{http-1.items[0].id}}', 7],
  ['{{http-1["odd.key"]}}', 1],
  ['{{http-1.items.length}}', 1],
  ['{{http-1.none}}', null],
  ['{{http-1.none.deeper}}', undefined],
  ['{{nobody.x}}', undefined],
  ['{{http-1.zero + 1}}', undefined],
  ['{{http-1.constructor}}', undefined],
  ['{{__proto__}}', undefined],
  ['{{trigger.body}}', 'first'],
  ['{{http-1.zero}}{{http-1.zero}}', '00'],
  [' {{http-1.zero}}', ' 0'],
  ['[{{http-1.none}}|{{x.y}}|{{http-1.items}}]', '[||[{"id":7}]]'],
  ['{{http-1.text}}', '{{http-1.zero}} $& $1'],
  ['<{{http-1.text}}>', '<{{http-1.zero}} $& $1>'],
  ['{"a":{{http-1.zero}}}', '{"a":0}'],
  ['{{ unclosed', '{{ unclosed'],
  [
    { list: ['{{http-1.zero}}', 5, null], at: new Date(0) },
    { list: [0, 5, null], at: new Date(0) },
  ],
])('%j', (mapping, value) => expect(api.resolveFieldMappings({ mapping }, outputs)).toStrictEqual({ mapping: value }));

test('an output named trigger beats the alias', () => {
  expect(api.resolveFieldMappings({ a: '{{trigger}}' }, { ...outputs, trigger: 1 })).toEqual({ a: 1 });
});

test('a field named __proto__ is data', () => {
  const resolved = api.resolveFieldMappings(JSON.parse('{"__proto__":"{{http-1.items.0}}"}'), outputs);
  expect([JSON.stringify(resolved), resolved.id]).toEqual(['{"__proto__":{"id":7}}', undefined]);
});
