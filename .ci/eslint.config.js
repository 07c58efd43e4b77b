// ESLint's rules for the replay page, the npm package and their tests. .ci/lint runs it.
const js = require('@eslint/js');

module.exports = [
  js.configs.recommended,
  {
    languageOptions: { sourceType: 'commonjs' },
    rules: {
      'no-undef': 'off', // tsc finds these, and knows the browser's names and those of the page's other files.
      eqeqeq: 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['src/io/**/*.js'],
    // They are joined into one script, so a name at the top of one may be for another.
    languageOptions: { sourceType: 'script' },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
  { files: ['**/bindings/**/*.js', 'examples/**/*.js'], languageOptions: { sourceType: 'module' } },
  {
    files: ['src/**/*.js'],
    rules: {
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => (
        { property, message: 'Names and lines from a game must stay text.' }))],
    },
  },
];
