import type { ArgumentMetadata, PipeTransform, Type } from '@nestjs/common';
import { type FieldError, invalid, isRefusal, type Refusal } from '@railseat/contracts';
import { fieldsOf } from './declared-fields';
import { RefusalException } from './problems';

type Plain = Record<string, unknown>;

const MAX_ERRORS = 20;
const MAX_ECHOED_NAME_LENGTH = 64;

/** Checks parsed JSON against a request class. A field that the class lacks is an error. */
export function validated<T extends object>(type: Type<T>, input: unknown): T | Refusal {
  const errors: FieldError[] = [];
  const request = build(type, input, '', errors);
  return errors.length > 0 ? invalid(errors.slice(0, MAX_ERRORS)) : (request as T);
}

export function validatedQuery<T extends object>(type: Type<T>, query: unknown): T | Refusal {
  return validated(type, fromQuery(type, query as Plain));
}

/** Validates each `@Body()` and `@Query()` whose type is a request class. */
export class RequestPipe implements PipeTransform {
  transform(value: unknown, { type: source, metatype }: ArgumentMetadata): unknown {
    const type = metatype as Type<object> | undefined;
    if (!type || (source !== 'body' && source !== 'query') || fieldsOf(type).size === 0)
      return value;
    const request = source === 'query' ? validatedQuery(type, value) : validated(type, value);
    if (isRefusal(request)) throw new RefusalException(request);
    return request;
  }
}

function build(type: Type<object>, input: unknown, pointer: string, errors: FieldError[]): unknown {
  if (typeof input !== 'object' || input === null || Array.isArray(input)) {
    errors.push({ pointer, detail: 'must be an object' });
    return undefined;
  }
  const fields = fieldsOf(type);
  const request = new type() as Plain;
  for (const [name, value] of Object.entries(input)) {
    if (fields.has(name)) request[name] = value;
    else errors.push({ pointer: `${pointer}/${escaped(name)}`, detail: 'is not a known field' });
  }
  for (const [name, { nested, faultOf }] of fields) {
    const value = request[name];
    const fault = faultOf(request, value);
    if (fault !== undefined) {
      errors.push({
        pointer: `${pointer}/${name}`,
        detail: value === undefined ? 'is required' : fault,
      });
    } else if (nested && value !== undefined) {
      request[name] = Array.isArray(value)
        ? value.map((item, index) => build(nested, item, `${pointer}/${name}/${index}`, errors))
        : build(nested, value, `${pointer}/${name}`, errors);
    }
  }
  return request;
}

/** Keeps the declared parameters, since gateways add their own, and gives them their types. */
function fromQuery(type: Type<object>, query: Plain): Plain {
  const typed: Plain = {};
  for (const [name, { declaredAs }] of fieldsOf(type)) {
    const text = query[name];
    if (text === undefined) continue;
    const isInteger = declaredAs === Number && typeof text === 'string' && /^-?\d+$/.test(text);
    const isFlag = declaredAs === Boolean && (text === 'true' || text === 'false');
    typed[name] = isInteger ? Number(text) : isFlag ? text === 'true' : text;
  }
  return typed;
}

function escaped(name: string): string {
  return name.slice(0, MAX_ECHOED_NAME_LENGTH).replaceAll('~', '~0').replaceAll('/', '~1');
}
