import { WarcFile } from './warc-file.js';
import { exchangeRecords } from './warc-records.js';
import type { Wrapper } from './wrapper.js';

/** Records what really went over the network. */
export const withWarc: Wrapper = (next, { warc }, onClose) => {
  if (warc === undefined) return next;
  const file = new WarcFile(warc);
  onClose(() => file.close());
  return async (request) => {
    await file.open();
    const answer = await next({ ...request, isRecorded: true });
    if (answer.transcript) await file.append(await exchangeRecords(request, answer.transcript));
    return answer;
  };
};
