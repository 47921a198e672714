import type { Fact } from './fact.js';

/** About a heading and a "Loading…". */
const MAX_TEXT_LENGTH = 120;
const MOUNT_POINT = /^_*(?:app|root|main|next|nuxt|gatsby|q-app|svelte|elm)(?:[-_]|$)|(?:app|root)$/i;

/** Whether the page plainly waits for a script to fill it: it has no text, or little text and a place for an app. */
export const isAppShell: Fact<boolean> = {
  tags: {},
  collector() {
    let [hasScript, hasMountPoint, textLength] = [false, false, 0];
    let hasContent = false;
    return {
      isListening: true,
      startTag(tag) {
        if (tag.isInNoscript) return;
        if (tag.name === 'script') hasScript ||= !/json|template/i.test(tag.attribute('type') ?? '');
        else
          hasMountPoint ||=
            MOUNT_POINT.test(tag.attribute('id') ?? '') || MOUNT_POINT.test(tag.name.includes('-') ? tag.name : '');
        hasContent ||=
          ['a', 'form', 'frame', 'iframe', 'img'].includes(tag.name) ||
          tag.attribute('http-equiv')?.toLowerCase() === 'refresh';
      },
      text(text, isInNoscript) {
        if (!isInNoscript) textLength += text.replace(/\s+/g, '').length;
      },
      value: () => hasScript && (hasMountPoint ? textLength < MAX_TEXT_LENGTH : textLength === 0 && !hasContent),
    };
  },
};
