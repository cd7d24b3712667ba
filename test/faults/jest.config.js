const { join } = require('node:path');
const { projects, ...shared } = require('../../jest.config');

// The long run takes minutes and judges by the clock, so `npm test` leaves it out.
module.exports = {
  ...shared,
  maxWorkers: 1,
  ...projects.find(({ displayName }) => displayName === 'servers'),
  displayName: 'faults',
  rootDir: join(__dirname, '../..'),
  testMatch: ['<rootDir>/test/faults/*.check.ts'],
  testTimeout: 600_000,
  verbose: true,
  // A fault that fails half-way may leave a Kafka client retrying.
  forceExit: true,
};
