const { execFileSync } = require('node:child_process');
const { join } = require('node:path');
const { execPath } = require('node:process');

// Installs the servers before any test's timeout runs. Progress is on standard error.
module.exports = () => {
  execFileSync(execPath, [join(__dirname, '../../bin/railseat.js'), 'setup'], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
};
