const { join } = require('node:path');
const { projects, ...shared } = require('../jest.config');

const servers = projects.find(({ displayName }) => displayName === 'servers');

// The checks that `npm test` leaves out: they are slow, or need a browser, a registry or other people's timetables.
module.exports = {
  ...shared,
  ...servers,
  displayName: 'checks',
  rootDir: join(__dirname, '..'),
  testMatch: ['<rootDir>/test/**/*.check.ts'],
  transformIgnorePatterns: [...servers.transformIgnorePatterns, '/node_modules/playwright-core/'],
};
