// ESLint's rules for the replay page and its tests. .ci/lint runs it.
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
    files: ['src/**/*.js'],
    // They are joined into one script, so a name at the top of one may be for another.
    languageOptions: { sourceType: 'script' },
    rules: {
      'no-unused-vars': ['error', { vars: 'local' }],
      'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => (
        { property, message: 'Names and lines from a game must stay text.' }))],
    },
  },
];
