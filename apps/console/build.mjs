import { build } from 'esbuild';

await build({
  entryPoints: ['main.tsx', 'index.html', 'icon.svg'].map((file) => `apps/console/src/${file}`),
  outdir: 'dist/apps/console',
  loader: { '.html': 'copy', '.svg': 'copy' },
  bundle: true,
  minify: true,
  format: 'esm',
  charset: 'utf8',
  target: ['chrome123', 'firefox120', 'safari17.5'],
});
