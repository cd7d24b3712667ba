import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createNodeResolver, importX } from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';

const APPS = ['ticket', 'order', 'relay', 'cli', 'console'];
const PURE_LIBS = ['seating', 'timetable'];

const forbidImports = (...patterns) => ({ 'no-restricted-imports': ['error', { patterns }] });

const kafkaClient = { group: ['kafkajs'], message: 'Only libs/kafka talks to kafkajs.' };

export default defineConfig(
  { ignores: ['dist', '.railseat', 'libs/client/src/generated'] },
  js.configs.recommended,
  {
    files: ['**/*.js'],
    languageOptions: { sourceType: 'commonjs', globals: { __dirname: 'readonly' } },
  },
  {
    files: ['examples/**/*.js'],
    languageOptions: { globals: { console: 'readonly', process: 'readonly' } },
  },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { project: 'tsconfig.json' } },
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts', '.tsx'] },
      'import-x/resolver-next': [
        createNodeResolver({
          extensions: ['.ts', '.tsx', '.js'],
          tsconfig: { configFile: 'tsconfig.json' },
        }),
      ],
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      // Nest declares some option bags as classes.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': [
        'error',
        {
          zones: [
            { target: 'libs', from: 'apps', message: 'Libraries do not import apps.' },
            ...APPS.map((app) => ({
              target: `apps/${app}`,
              from: 'apps',
              except: [app],
              message: 'Apps do not import apps.',
            })),
          ],
        },
      ],
    },
  },
  {
    files: ['{apps,libs}/**/*.ts'],
    ignores: ['libs/kafka/**'],
    rules: forbidImports(kafkaClient),
  },
  {
    files: PURE_LIBS.map((lib) => `libs/${lib}/**/*.ts`),
    rules: forbidImports({
      regex: `^(?!\\.|(luxon|zod|lru-cache|pinyin-pro|fast-check|node:crypto|@railseat/(${PURE_LIBS.join('|')}))$)`,
      message: 'A pure library imports no framework or driver.',
    }),
  },
  {
    files: ['{apps/console,libs/client}/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { project: 'apps/console/tsconfig.json' } },
    rules: forbidImports({
      group: ['@railseat/*'],
      message: 'The console knows the services only through railseat/client.',
    }),
  },
  {
    // Tests need no annotations, and they read JSON whose shape is what they assert.
    files: ['test/**/*.ts', '**/*.spec.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': 'off',
      '@typescript-eslint/no-explicit-any': 'off',
      '@typescript-eslint/no-non-null-assertion': 'off',
      '@typescript-eslint/no-unsafe-argument': 'off',
      '@typescript-eslint/no-unsafe-assignment': 'off',
      '@typescript-eslint/no-unsafe-call': 'off',
      '@typescript-eslint/no-unsafe-member-access': 'off',
      '@typescript-eslint/no-unsafe-return': 'off',
      '@typescript-eslint/restrict-template-expressions': 'off',
    },
  },
);
