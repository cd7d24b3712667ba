import { spawn } from 'node:child_process';

export interface Command {
  readonly file: string;
  readonly args: readonly string[];
  readonly cwd?: string;
  /** Added to this process's environment. */
  readonly env?: NodeJS.ProcessEnv;
}

export interface Child {
  readonly pid: number | undefined;
  /** Says how it ended, as in `exit code 1` or `SIGKILL`. It never rejects. */
  readonly ended: Promise<string>;
  signal(signal: NodeJS.Signals): void;
}

export const CLEAN_END = 'exit code 0';

// The shell leaves a watcher behind and becomes the program. The watcher blocks on a pipe that only
// this process holds open, so even our death by SIGKILL wakes it, and it ends the program's group.
const TETHER = '(read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/**
 * Starts a program that cannot outlive this process, with its output going to a file descriptor.
 * It has a process group of its own, so a terminal's Ctrl-C leaves the order of stopping to us.
 */
export function startChild(command: Command, outputFd: number): Child {
  const child = spawn('/bin/sh', ['-c', TETHER, 'railseat', command.file, ...command.args], {
    cwd: command.cwd,
    env: { ...process.env, ...command.env },
    detached: true,
    stdio: ['ignore', outputFd, outputFd, 'pipe'],
  });
  const ended = new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.once('exit', () => child.stdio[3]?.destroy());
    child.once('close', (code, signal) => resolve(signal ?? `exit code ${String(code)}`));
  });
  return { pid: child.pid, ended, signal: (signal) => void child.kill(signal) };
}
