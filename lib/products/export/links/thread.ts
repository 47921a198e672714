// Writes the rows of the batches that it is sent to an open file, and answers each batch when it has used it. Null ends them.
import { on } from 'node:events';
import { writeFileSync } from 'node:fs';
import { Writable } from 'node:stream';
import { parentPort, workerData } from 'node:worker_threads';
import { writeTable } from '../../../sinks/table.js';
import { type LinkBatch, linkRows } from './rows.js';

const { descriptor, columns } = workerData as { descriptor: number; columns: string[] };

async function* batches(): AsyncGenerator<LinkBatch> {
  for await (const [batch] of on(parentPort!, 'message')) {
    if (batch === null) return;
    yield batch as LinkBatch;
    parentPort!.postMessage(null);
  }
}

// Nothing else waits for this thread, so it may block. A write that fails throws, which ends the thread with that error.
const file = new Writable({
  write(bytes: Buffer, _encoding, done) {
    writeFileSync(descriptor, bytes);
    done();
  },
});
await writeTable({ columns, batches: linkRows(batches()) }, file);
