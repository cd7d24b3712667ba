import type { Command } from 'commander';
import { defineActions } from '../operator/actions';
import { defineReports } from '../operator/reports';

export function define(command: Command): void {
  defineActions(command);
  defineReports(command);
}
