// Renders a lookup from the fields of its result, so that a new tool needs no change here.
/** @import { Lookup } from './client.js' */
/** @import { Child } from './dom.js' */
/** @import { Messages } from './messages.js' */
import { createElement } from './dom.js';
import { createIcon } from './icons.js';
import { isHttpsUrl, renderLink } from './links.js';

/** @type {(value: unknown) => value is object} */
const isNested = value => typeof value === 'object' && value !== null;

/** @type {(value: unknown) => unknown[]} */
const flattenValues = value => isNested(value) ? Object.values(value).flatMap(flattenValues) : [value];

/** @type {(name: string) => string} */
const humanizeName = name => name.replaceAll('_', ' ');

/** @type {(field: string, value: unknown, messages: Messages) => Child} */
function renderValue(field, value, messages) {
  if (value === null) return '–';
  if (typeof value === 'boolean') return messages.format(value ? 'yes' : 'no');
  if (isHttpsUrl(value)) return renderLink(value, value);
  if (!isNested(value)) return messages.find('values', field, String(value)) ?? String(value);
  if (Object.keys(value).length === 0) return messages.format('none');
  if (!Array.isArray(value)) return renderFields(Object.entries(value), messages);
  return createElement('ul', {}, ...value.map(item => createElement('li', {}, renderValue(field, item, messages))));
}

/** @type {(entries: [string, unknown][], messages: Messages) => Child} */
function renderFields(entries, messages) {
  const fields = entries.map(([field, value]) => createElement('div', {},
    createElement('dt', {}, messages.find('fields', field) ?? humanizeName(field)),
    createElement('dd', {}, renderValue(field, value, messages))));
  return fields.length > 0 && createElement('dl', {}, ...fields);
}

/**
 * A row is named by its first field. That name is a button, which asks about the record.
 * @type {(row: unknown, messages: Messages) => HTMLElement}
 */
function renderRow(row, messages) {
  const [[, name] = [], ...otherFields] = isNested(row) ? Object.entries(row) : [];
  if (name == null || isNested(name)) return createElement('li', {}, renderValue('rows', row, messages));
  const question = messages.format('askAbout', { name });
  const button = createElement('button', { type: 'button', 'data-question': question }, String(name), createIcon('chevron'));
  return createElement('li', {}, button, renderFields(otherFields, messages));
}

/** @type {(result: Lookup['result']) => 'failed' | 'found' | 'empty' | 'missing'} */
function getOutcome({ error, found, rows }) {
  if (error) return 'failed';
  if (found) return 'found';
  return Array.isArray(rows) ? 'empty' : 'missing';
}

/** @type {(lookup: Lookup, messages: Messages) => string} */
export function getTitle(lookup, messages) {
  const parts = [messages.find('tools', lookup.tool), ...flattenValues(lookup.arguments)].filter(part => part != null);
  return parts.join(' · ') || humanizeName(lookup.tool);
}

/** @type {(lookup: Lookup, messages: Messages) => HTMLElement} */
export function renderCard(lookup, messages) {
  const { result } = lookup;
  const rows = Array.isArray(result.rows) ? result.rows : [];
  const isList = Array.isArray(result.rows);
  const hasMore = isList && result.more === true;
  const outcome = getOutcome(result);
  const badge = rows.length > 0
    ? messages.format(hasMore ? 'firstRows' : 'rowCount', { count: rows.length })
    : messages.format(outcome);
  const structuralFields = isList ? ['found', 'error', 'rows', 'more'] : ['found', 'error'];
  // The title already shows a field that repeats an argument.
  const fields = Object.entries(result).filter(([field, value]) =>
    !structuralFields.includes(field) && (value === null || value !== lookup.arguments[field]));

  return createElement('div', { class: 'card', 'data-outcome': outcome },
    createElement('div', { class: 'card-header' },
      createElement('h3', {}, getTitle(lookup, messages)),
      createElement('span', { class: 'badge' }, badge)),
    renderFields(fields, messages),
    rows.length > 0 && createElement('ul', { class: 'rows' }, ...rows.map(row => renderRow(row, messages))),
    hasMore && createElement('p', { class: 'more' }, messages.format('more')));
}
