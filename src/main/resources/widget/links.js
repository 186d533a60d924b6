// The only module that creates links. Any URL that is not https stays text.
/** @import { Child } from './dom.js' */
import { createElement } from './dom.js';

/** ASCII only, because Chinese text has no space after a URL. Trailing punctuation belongs to the sentence. */
const URL_IN_TEXT = /(\bhttps:\/\/[\w.~:/?#@!$&*+,;=%-]*[\w/#=%-])/i;

/**
 * @param {unknown} value
 * @returns {value is `https://${string}`}
 */
export const isHttpsUrl = value => typeof value === 'string' && /^https:\/\//i.test(value) && URL.canParse(value);

/**
 * @param {string} url
 * @param {Child[]} children
 */
export function renderLink(url, ...children) {
  const attributes = { href: url, target: '_blank', rel: 'noopener noreferrer' };
  return isHttpsUrl(url) ? createElement('a', attributes, ...children) : createElement('span', {}, ...children);
}

/**
 * Returns the text as children, in which each https URL is a link.
 * @param {string} text
 */
export function linkifyText(text) {
  // split() puts each captured URL at an odd index.
  return text.split(URL_IN_TEXT).map((part, index) => index % 2 === 1 ? renderLink(part, part) : part);
}
