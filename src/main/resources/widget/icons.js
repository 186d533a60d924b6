// Inline SVG icons, which need no `img-src` in the page's policy.
const SVG_NAMESPACE = 'http://www.w3.org/2000/svg';

const PATHS = {
  chat: 'M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-6l-5 4v-4H6a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3zM8 9h8M8 12.5h5',
  chevron: 'm9 6 6 6-6 6',
  close: 'm6 6 12 12M18 6 6 18',
  page: 'M6 3h8l4 4v14H6zM9.5 12h5M9.5 16h5',
  person: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4.5 21a7.5 6 0 0 1 15 0',
  plus: 'M12 5v14M5 12h14',
  send: 'M12 19V5M6 11l6-6 6 6',
  stop: 'M7 7h10v10H7z',
  thumb: 'M8 11v9H4v-9zM8 11l4-7c2 0 2.5 1.5 2 3l-.6 3H19c1 0 1.7 1 1.4 2l-1.7 6.5c-.2.9-1 1.5-1.9 1.5H8',
  trash: 'M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13M10.5 11v5M13.5 11v5',
};

/** @param {keyof typeof PATHS} name */
export function createIcon(name) {
  const path = document.createElementNS(SVG_NAMESPACE, 'path');
  path.setAttribute('d', PATHS[name]);
  const icon = document.createElementNS(SVG_NAMESPACE, 'svg');
  icon.setAttribute('viewBox', '0 0 24 24');
  icon.setAttribute('aria-hidden', 'true');
  icon.append(path);
  return icon;
}
