// The sample shop's own script: it selects the language and the layout, and shows the ticket of a handoff.
import { TEXTS } from './texts.js';

/** @type {(selector: string) => HTMLElement} */
const findElement = selector => /** @type {HTMLElement} */ (document.querySelector(selector));

const widget = findElement('lookup-agent');
const ticketDialog = /** @type {HTMLDialogElement} */ (findElement('#ticket'));
// The selections are in the URL, so that they survive a reload.
const selections = new URLSearchParams(location.search);

const getLanguage = () => (selections.get('lang') ?? navigator.language).startsWith('zh') ? 'zh' : 'en';
const isLauncher = () => selections.get('layout') === 'launcher';

function renderPage() {
  const { suggestions, widget: widgetMessages, ...texts } = TEXTS[getLanguage()];
  document.documentElement.lang = getLanguage();
  for (const [key, text] of Object.entries(texts)) {
    for (const element of document.querySelectorAll(`[data-text="${key}"]`)) element.textContent = text;
  }
  findElement('#layout').textContent = isLauncher() ? texts.showInline : texts.showLauncher;
  widget.toggleAttribute('launcher', isLauncher());
  widget.setAttribute('suggestions', suggestions.join('|'));
  widget.setAttribute('messages', JSON.stringify(widgetMessages));
}

/** @type {(name: string, value: string) => void} */
function setSelection(name, value) {
  selections.set(name, value);
  history.replaceState(null, '', `?${selections}`);
  renderPage();
}

/** @param {string} traceId */
async function showTicket(traceId) {
  const response = await fetch(`tickets/${traceId}`);
  if (!response.ok) return; // agent.handoff.url was set to another help desk.
  findElement('#ticket pre').textContent = JSON.stringify(await response.json(), null, 2);
  ticketDialog.showModal();
}

findElement('#language').onclick = () => setSelection('lang', getLanguage() === 'en' ? 'zh' : 'en');
findElement('#layout').onclick = () => setSelection('layout', isLauncher() ? 'inline' : 'launcher');
findElement('#ticket button').onclick = () => ticketDialog.close();
widget.addEventListener('lookup-agent-answer', event => {
  const answer = /** @type {CustomEvent} */ (event).detail;
  if (answer.outcome === 'escalate') showTicket(answer.trace_id);
});
renderPage();

const demo = await (await fetch('demo.json')).json();
widget.setAttribute('max-length', demo.question_length);
findElement('#offline').hidden = !demo.offline;
