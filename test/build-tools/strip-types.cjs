const { transformSync } = require('esbuild');

/** A webpack loader for TypeScript. */
module.exports = (source) => transformSync(source, { loader: 'ts' }).code;
