import { applyDecorators, type Type } from '@nestjs/common';
import { ApiProperty, type ApiPropertyOptions } from '@nestjs/swagger';
import {
  IsBoolean,
  IsIn,
  isISO8601,
  IsObject,
  isRFC3339,
  Matches,
  ValidateBy,
  ValidateIf,
} from 'class-validator';

// Each decorator declares a request field once, for both class-validator and OpenAPI.

interface FieldOptions {
  readonly optional?: boolean;
  readonly description?: string;
}

const NESTED_TYPE = Symbol('nested type');

export function nestedTypeOf(owner: Type, property: string): Type<object> | undefined {
  return Reflect.getMetadata(NESTED_TYPE, owner.prototype as object, property) as
    Type<object> | undefined;
}

function field(
  { optional = false, description }: FieldOptions,
  schema: ApiPropertyOptions,
  ...checks: PropertyDecorator[]
): PropertyDecorator {
  const whenGiven = optional ? [ValidateIf((_, value) => value !== undefined)] : [];
  const documented = ApiProperty({
    ...schema,
    description,
    required: !optional,
  } as ApiPropertyOptions);
  return applyDecorators(documented, ...whenGiven, ...checks);
}

function satisfying(message: string, validate: (value: unknown) => boolean): PropertyDecorator {
  return ValidateBy({ name: 'field', validator: { validate } }, { message });
}

export function TextField(maxLength: number, options: FieldOptions = {}): PropertyDecorator {
  const printable = new RegExp(`^(?!\\s*$)[^\\p{Cc}\\p{Cs}]{1,${maxLength}}$`, 'u');
  const message = `must be text of 1 to ${maxLength} characters, without control characters`;
  const schema = { type: String, minLength: 1, maxLength };
  return field(options, schema, Matches(printable, { message }));
}

export function PatternField(
  pattern: RegExp,
  expected: string,
  options: FieldOptions = {},
): PropertyDecorator {
  const schema = { type: String, pattern: pattern.source };
  return field(options, schema, Matches(pattern, { message: `must be ${expected}` }));
}

export function DateField(options: FieldOptions = {}): PropertyDecorator {
  const isDate = (value: unknown): boolean =>
    typeof value === 'string' &&
    /^[12]\d{3}-\d\d-\d\d$/.test(value) &&
    // `Date` rolls a day that the month lacks over into the next.
    new Date(value).getUTCDate() === Number(value.slice(-2));
  const check = satisfying('must be a date, as YYYY-MM-DD', isDate);
  return field(options, { type: String, format: 'date' }, check);
}

export function IntegerField(
  min: number,
  max: number,
  options: FieldOptions = {},
): PropertyDecorator {
  const inRange = (value: unknown): boolean =>
    Number.isInteger(value) && (value as number) >= min && (value as number) <= max;
  const check = satisfying(`must be a whole number from ${min} to ${max}`, inRange);
  return field(options, { type: 'integer', minimum: min, maximum: max }, check);
}

export function FlagField(options: FieldOptions = {}): PropertyDecorator {
  return field(options, { type: Boolean }, IsBoolean({ message: 'must be true or false' }));
}

export function ChoiceField(
  choices: readonly string[],
  options: FieldOptions = {},
): PropertyDecorator {
  const message = `must be one of ${choices.join(', ')}`;
  return field(options, { type: String, enum: [...choices] }, IsIn(choices, { message }));
}

export function ObjectField(type: Type<object>, options: FieldOptions = {}): PropertyDecorator {
  const check = IsObject({ message: 'must be an object' });
  return field(options, { type }, check, Reflect.metadata(NESTED_TYPE, type));
}

export function ListField(
  type: Type<object>,
  maxItems: number,
  options: FieldOptions = {},
): PropertyDecorator {
  const minItems = options.optional ? 0 : 1;
  const fits = (value: unknown): boolean => isListOfUpTo(maxItems, value, minItems);
  const check = satisfying(`must be a list of ${minItems} to ${maxItems} items`, fits);
  const schema = { type, isArray: true, minItems, maxItems };
  return field(options, schema, check, Reflect.metadata(NESTED_TYPE, type));
}

export function TextListField(
  maxLength: number,
  maxItems: number,
  options: FieldOptions = {},
): PropertyDecorator {
  const fits = (value: unknown): boolean =>
    isListOfUpTo(maxItems, value) &&
    new Set(value).size === value.length &&
    value.every((item) => typeof item === 'string' && item.length <= maxLength);
  const check = satisfying(`must be a list of 1 to ${maxItems} different ids`, fits);
  return field(
    options,
    { type: String, isArray: true, minItems: 1, maxItems, uniqueItems: true },
    check,
  );
}

export function InstantField(options: FieldOptions = {}): PropertyDecorator {
  const isInstant = (value: unknown): boolean =>
    isRFC3339(value) &&
    isISO8601(value, { strict: true }) &&
    !Number.isNaN(Date.parse(value as string));
  const check = satisfying('must be an RFC 3339 time with an offset', isInstant);
  return field(options, { type: String, format: 'date-time' }, check);
}

function isListOfUpTo(maxItems: number, value: unknown, minItems = 1): value is unknown[] {
  return Array.isArray(value) && value.length >= minItems && value.length <= maxItems;
}
