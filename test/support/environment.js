const { TestEnvironment } = require('jest-environment-node');

/** Cleans up after a file's own `afterAll` hooks, which may still need the servers. */
module.exports = class ServersEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.afterFileTasks = [];
    // A developer's own settings must not reach the services under test.
    const { env } = this.global.process;
    for (const name of Object.keys(env)) {
      if (/^RAILSEAT_(?!CACHE_DIR$)/.test(name)) delete env[name];
    }
  }

  async handleTestEvent({ name }) {
    if (name !== 'run_finish') return;
    for (const task of this.global.afterFileTasks.reverse()) await task();
  }
};
