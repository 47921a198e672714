import test from 'ava';
import { folderNameOf } from '../lib/core/files/files.js';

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
