// Renders the sections that a search of help pages returned.
/** @import { Lookup } from './client.js' */
/** @import { Child } from './dom.js' */
/** @import { Messages } from './messages.js' */
import { createElement } from './dom.js';
import { createIcon } from './icons.js';
import { isHttpsUrl, renderLink } from './links.js';

/** @typedef {{ title: string, section: string | null, text: string, url: string | null }} Section */

/**
 * A search is recognized by its rows, or by its one argument if it found nothing.
 * @param {Lookup} lookup
 */
export function isHelpSearch({ arguments: toolArguments, result: { rows } }) {
  if (!Array.isArray(rows)) return false;
  if (rows.length === 0) return Object.keys(toolArguments).join() === 'query';
  return rows.every(row => ['title', 'section', 'text'].every(field => row?.[field] !== undefined));
}

/** @type {(section: Section) => string} */
const getHeading = ({ title, section }) => section && section !== title ? `${title} › ${section}` : title;

/**
 * A section that has no https URL expands to its text.
 * @param {Section} section
 */
function renderSection(section) {
  const label = [createIcon('page'), getHeading(section)];
  return isHttpsUrl(section.url)
    ? renderLink(section.url, ...label)
    : createElement('details', {}, createElement('summary', {}, ...label), createElement('p', {}, section.text));
}

/** @type {(searches: Lookup[], messages: Messages) => Child} */
export function renderHelpSections(searches, messages) {
  const sections = searches.flatMap(search => /** @type {Section[]} */ (search.result.rows));
  // Two searches may return the same section, and the parts of a long section have the same link.
  const sectionsByKey = new Map(sections.map(section =>
    [getHeading(section) + (isHttpsUrl(section.url) ? section.url : section.text), section]));
  const items = [...sectionsByKey.values()].map(section => createElement('li', {}, renderSection(section)));
  return items.length > 0 && createElement('ul', { 'aria-label': messages.format('helpPages') }, ...items);
}
