// A real bug in picomatch 4.0.7, which is pinned for that reason: nothing is planted. Its `basename` option is
// documented for patterns without a slash, but is applied to all of them, so `src/*.js` then matches no file in src/.

export const MATCHER = "lib/picomatch.js";

export const REGRESSION_TEST = `'use strict';

const assert = require('node:assert/strict');
const { test } = require('node:test');
const picomatch = require('..');

// A stack would point only into the test runner.
Error.stackTraceLimit = 0;

const matches = (glob, path) => picomatch(glob, { basename: true })(path);

test('a pattern without a slash matches the base name', () => {
  assert.ok(matches('*.js', 'src/a.js'), '*.js should match src/a.js');
});

test('a pattern with a slash matches the whole path', () => {
  assert.ok(matches('src/*.js', 'src/a.js'), 'src/*.js should match src/a.js');
  assert.ok(!matches('src/*.js', 'lib/a.js'), 'src/*.js should reject lib/a.js');
});

test('a negated pattern rejects the base name', () => {
  assert.ok(!matches('!*.js', 'src/a.js'), '!*.js should reject src/a.js');
});
`;

const CONDITION = "if (opts.matchBase === true || opts.basename === true) {";
const CALL = "picomatch.matchBase(input, regex, options, posix)";

/** Each edit is the text to find in the matcher, and what replaces it. */
export const WRONG_FIX = [CALL, `${CALL} || regex.exec(output)`];

export const FIX = [
  CONDITION,
  `const hasSlash = typeof glob === 'string' && glob.includes('/');
    if (!hasSlash && (opts.matchBase === true || opts.basename === true)) {`,
];

/** Extends the fix to patterns that were parsed beforehand. */
export const FOLLOW_UP = [
  "typeof glob === 'string' && glob.includes('/')",
  "(glob?.input ?? glob ?? '').includes('/')",
];

export const FOLLOW_UP_TEST = `
test('a parsed pattern with a slash matches the whole path', () => {
  const parsed = picomatch.parse('src/*.js');
  assert.ok(matches(parsed, 'src/a.js'), 'parsed src/*.js should match src/a.js');
});
`;
