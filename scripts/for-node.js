/** What every bundle for Node.js shares. */
export const FOR_NODE = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  loader: { '.md': 'text', '.css': 'text' },
  // node-fetch's stand-in for URL loads punycode, of which Node.js 21 and later warn on every run.
  alias: { 'whatwg-url': 'node:url' },
  logLevel: 'warning',
};
