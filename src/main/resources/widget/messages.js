// Selects the language, and applies the page's overrides to its messages.
/** @import { Problem } from './problem.js' */
import english from './messages-en.js';
import chinese from './messages-zh.js';

/**
 * Ignores inherited properties, because the service chooses some keys and a field may be named "constructor".
 * @type {(table: any, key: string) => any}
 */
const getOwnProperty = (table, key) => table && Object.hasOwn(table, key) ? table[key] : undefined;

/** @type {(json: string | null) => object} */
function parseOverrides(json) {
  try {
    return JSON.parse(json || '{}');
  } catch (error) {
    console.error('The messages attribute of <lookup-agent> is not valid JSON, and is ignored.', error);
    return {};
  }
}

export class Messages {
  #tables;

  /**
   * @param {string} languageTag the page's `lang`
   * @param {string | null} overrides JSON with the structure of messages-en.js
   */
  constructor(languageTag, overrides) {
    const isChinese = /^zh\b/i.test(languageTag);
    this.language = isChinese ? 'zh-Hans' : 'en';
    this.#tables = [parseOverrides(overrides), isChinese ? chinese : english];
  }

  /**
   * @param {string[]} path
   * @returns {string | undefined}
   */
  find(...path) {
    return this.#tables.map(table => path.reduce(getOwnProperty, table)).find(text => typeof text === 'string');
  }

  /**
   * Replaces each `{name}` with its parameter. A message with plural forms has the keys `one` and `other`.
   * @param {keyof typeof english} key
   * @param {Record<string, string | number>} parameters
   */
  format(key, parameters = {}) {
    const template = this.find(key) ?? this.find(key, parameters.count === 1 ? 'one' : 'other') ?? key;
    return template.replace(/\{(\w+)}/g, (placeholder, name) => String(parameters[name] ?? placeholder));
  }

  /** @param {Problem} problem */
  formatProblem({ code = '', status }) {
    // An unknown path also has this code, and is not the user's fault.
    const isUnknownPath = code === 'invalid_request' && status === 404;
    return (!isUnknownPath && this.find('errors', code)) || this.format('defaultError');
  }

  /**
   * Skips empty parts. Chinese puts no space between sentences.
   * @param {(string | false | undefined)[]} sentences
   */
  joinSentences(...sentences) {
    return sentences.filter(Boolean).join(this.language === 'en' ? ' ' : '');
  }
}
