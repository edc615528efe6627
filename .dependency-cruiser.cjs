const core = (folders) => `^src/core/(${folders})/`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    forbid('core-has-no-node-imports', { path: '^src/core/' }, { dependencyTypes: ['core'] }),
    forbid('core-stands-alone', { path: '^src/core/' }, { path: '^src/(?!core/)' }),
    forbid(
      'evidence-comes-first',
      { path: core('evidence') },
      { path: core('parse|series|messages|health|symptoms|observations|needs|causes|engine|render') },
    ),
    forbid('parsers-do-not-reason', { path: core('parse|net') }, { path: core('symptoms|causes|engine|render') }),
    forbid(
      'messages-know-only-the-ids-of-causes',
      { path: core('messages') },
      { path: core('parse|health|symptoms|observations|causes|engine|render'), pathNot: 'causes/pages\\.ts$' },
    ),
    forbid(
      'health-and-symptoms-know-no-causes',
      { path: core('series|health|symptoms|observations|changes|needs') },
      { path: core('parse|causes|engine|render') },
    ),
    forbid('causes-read-only-evidence', { path: core('causes') }, { path: core('parse|engine|render') }),
    forbid('engine-does-not-render', { path: core('engine') }, { path: core('parse|render') }),
    forbid(
      'a-cause-never-imports-a-cause',
      { path: '^src/core/causes/', pathNot: '/index\\.ts$' },
      { path: '^src/core/causes/(?!shared/)[^/]+/[^/]+\\.ts$' },
    ),
    forbid('sources-change-nothing', { path: '^src/sources/' }, { path: '^src/(actions|cli|watch|mcp|web)/' }),
    forbid('actions-know-no-shell', { path: '^src/actions/' }, { path: '^src/(cli|watch|mcp|web)/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
