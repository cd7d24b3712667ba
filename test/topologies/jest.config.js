// Failovers, secured servers and Debezium take minutes.
module.exports = {
  ...require('../jest.config'),
  testMatch: ['<rootDir>/test/topologies/*.check.ts'],
  testTimeout: 300_000,
};
