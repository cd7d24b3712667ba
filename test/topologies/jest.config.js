const { join } = require('node:path');
const { projects, ...shared } = require('../../jest.config');

// Failovers, secured servers and Debezium take minutes, so `npm test` leaves these checks out.
module.exports = {
  ...shared,
  ...projects.find(({ displayName }) => displayName === 'servers'),
  displayName: 'topologies',
  rootDir: join(__dirname, '../..'),
  testMatch: ['<rootDir>/test/topologies/*.check.ts'],
  testTimeout: 300_000,
};
