import { formatCount } from '../../../../core/format.js';
import { withoutQuery } from '../../../../core/url/names.js';
import { type Check, needsAudit } from '../check.js';

const MOST_KB = 200;
const IMAGE = /\.(?:a?png|avif|bmp|gif|jpe?g|svg|tiff?|webp)$/i;

export const heavyImage: Check = {
  heading: 'Heavy images',
  advice: 'Scale it down, or save it as WebP or AVIF.',
  lacks: needsAudit,
  ofOccurrence({ role, url, target }) {
    const kb = Math.round((target?.bytes ?? 0) / 1000);
    const isImage = (): boolean => target!.isImage || IMAGE.test(withoutQuery(url!));
    return (
      role === 'asset' &&
      kb > MOST_KB &&
      isImage() &&
      `the image has ${formatCount(kb)} kB, and the limit is ${MOST_KB}`
    );
  },
};
