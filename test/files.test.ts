import test from 'ava';
import { folderNameOf } from '../lib/core/files/files.js';
import { SpillingList } from '../lib/core/files/spilling-list.js';

test('a host makes a folder that its system accepts', (t) => {
  const hosts = ['a.test:81', '[::1]:81', 'aux.a.test', 'a.test.', '..', 'auxiliary.test'];
  t.deepEqual(
    hosts.map((host) => folderNameOf(host, 'win32')),
    ['a.test_81', '[__1]_81', '_aux.a.test', 'a.test_', '_', 'auxiliary.test'],
  );
  t.deepEqual(
    hosts.map((host) => folderNameOf(host, 'linux')),
    hosts.with(4, '_'),
  );
});

test('a long list goes on in a file, and gives every value back', (t) => {
  const list = new SpillingList();
  const values = Array.from({ length: 17_000 }, (_, at) => ({ title: `ü ${at}`, bins: Uint16Array.of(at, 7) }));
  const places = values.map((value) => list.push(value));
  t.true(places[0] >= 0 && places.at(-1) < 0);
  t.deepEqual(
    places.map((place) => list.at(place)),
    values,
  );
});
