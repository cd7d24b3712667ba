// The long run judges by the clock, so it has the machine to itself.
module.exports = {
  ...require('../jest.config'),
  testMatch: ['<rootDir>/test/faults/*.check.ts'],
  testTimeout: 600_000,
  maxWorkers: 1,
  verbose: true,
  // A fault that fails half-way may leave a Kafka client retrying.
  forceExit: true,
};
