// Relays connections to a loopback port, and holds everything back for a while in each direction.
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';

const { port, delayMs } = JSON.parse(process.argv[2]!) as { port: number; delayMs: number };

function relay(from: Socket, to: Socket): void {
  from.setNoDelay(true);
  from.on('data', (chunk: Buffer) => setTimeout(() => to.write(chunk), delayMs));
  from.on('close', () => setTimeout(() => to.end(), delayMs)).on('error', () => {});
}

const server = createServer((near) => {
  const far = connect(port, '127.0.0.1');
  relay(near, far);
  relay(far, near);
}).listen(0, '127.0.0.1', () => process.send!((server.address() as AddressInfo).port));
process.on('disconnect', () => process.exit());
