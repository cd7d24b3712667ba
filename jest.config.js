const transform = {
  '\\.[cm]?[jt]s$': [
    '@swc/jest',
    {
      swcrc: false,
      module: { type: 'commonjs' },
      jsc: {
        target: 'es2023',
        parser: { syntax: 'typescript', decorators: true },
        transform: {
          legacyDecorator: true,
          decoratorMetadata: true,
          useDefineForClassFields: false,
        },
      },
    },
  ],
};

const everyProject = {
  transform,
  // Jest on Node 20 cannot require ES modules, so dependencies are transformed too.
  transformIgnorePatterns: ['/node_modules/(typeorm|mysql2|ioredis|kafkajs|luxon|rxjs|zod)/'],
  moduleNameMapper: {
    '^@railseat/(.+)$': '<rootDir>/libs/$1/src',
    // execa needs it, and it exports nothing under the `require` condition.
    '^unicorn-magic$': '<rootDir>/node_modules/unicorn-magic/node.js',
  },
  modulePathIgnorePatterns: ['<rootDir>/dist'],
};

module.exports = {
  testTimeout: 120_000,
  maxWorkers: 2,
  projects: [
    { ...everyProject, displayName: 'unit', testMatch: ['<rootDir>/{apps,libs}/**/*.spec.ts'] },
    {
      ...everyProject,
      displayName: 'servers',
      testMatch: ['<rootDir>/test/**/*.spec.ts'],
      globalSetup: '<rootDir>/test/support/global-setup.js',
      testEnvironment: '<rootDir>/test/support/environment.js',
    },
  ],
};
