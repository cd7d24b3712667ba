const { join } = require('node:path');
const { projects, ...shared } = require('../../jest.config');

// Other people's timetables are not in the repository, so `npm test` leaves this check out.
module.exports = {
  ...shared,
  ...projects.find(({ displayName }) => displayName === 'servers'),
  displayName: 'data',
  rootDir: join(__dirname, '../..'),
  testMatch: ['<rootDir>/test/data/*.check.ts'],
};
