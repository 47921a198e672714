import { slices } from '../../collections/slices.js';
import type { Transcript } from '../../http/messages.js';
import { WarcFile } from './warc-file.js';
import { exchangeRecords } from './warc-records.js';
import type { Wrapper } from './wrapper.js';

/** A site may send the cookie of a login back with any answer. */
function withoutCookies(transcript: Transcript): Transcript {
  const kept = [...slices(transcript.headers, 2)].filter(([name]) => name!.toLowerCase() !== 'set-cookie');
  return { ...transcript, headers: kept.flat() };
}

/** Records what really went over the network. */
export const withWarc: Wrapper = (next, { warc, cookies }, onClose) => {
  if (warc === undefined) return next;
  const file = new WarcFile(warc);
  onClose(() => file.close());
  return async (request) => {
    await file.open();
    const answer = await next({ ...request, isRecorded: true });
    const transcript =
      answer.transcript && cookies !== undefined ? withoutCookies(answer.transcript) : answer.transcript;
    if (transcript) await file.append(await exchangeRecords(request, transcript));
    return answer;
  };
};
