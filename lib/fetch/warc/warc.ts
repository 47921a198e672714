import { slices } from '../../core/collections/lists.js';
import type { Transcript } from '../../core/http/messages.js';
import { listOf } from '../../core/options/rules.js';
import type { Wrapper } from '../transports/wrapper.js';
import { WarcFile } from './warc-file.js';
import { exchangeRecords } from './warc-records.js';

/** However a crawl logs in, the site may send the session's cookie with any answer. */
function withoutCookies(transcript: Transcript): Transcript {
  const kept = [...slices(transcript.headers, 2)].filter(([name]) => name!.toLowerCase() !== 'set-cookie');
  return { ...transcript, headers: kept.flat() };
}

/** Records what really went over the network. */
export const withWarc: Wrapper = (next, { warc, cookies, header, fetch }, { onClose }) => {
  if (warc === undefined) return next;
  const mayLogIn = cookies !== undefined || listOf(header).length > 0 || fetch !== undefined;
  const file = new WarcFile(warc);
  onClose(() => file.close());
  return async (request) => {
    await file.open();
    // An import would take a made-up URL's answer for a page.
    if (request.subrequest?.pageIn) return next(request);
    const answer = await next({ ...request, isRecorded: true });
    const { transcript } = answer;
    const isPrivate = mayLogIn || request.trust.hasCredentials;
    if (transcript) await file.append(exchangeRecords(request, isPrivate ? withoutCookies(transcript) : transcript));
    return answer;
  };
};
