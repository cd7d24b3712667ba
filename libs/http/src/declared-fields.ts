import type { Type } from '@nestjs/common';
import { getMetadataStorage, type MetadataStorage, ValidationTypes } from 'class-validator';
import { nestedTypeOf } from './fields';

export interface Field {
  readonly nested: Type<object> | undefined;
  readonly declaredAs: unknown;
  /** The message of the first of its rules that the value breaks. */
  readonly faultOf: (request: object, value: unknown) => string | undefined;
}

type Rule = ReturnType<MetadataStorage['getTargetValidationMetadatas']>[number];
type Condition = (request: object, value: unknown) => boolean;

const fieldsByType = new Map<Type<object>, ReadonlyMap<string, Field>>();

/**
 * A request class's class-validator rules, looked up once. `validateSync` would search all the
 * rules of the program again for every object.
 */
export function fieldsOf(type: Type<object>): ReadonlyMap<string, Field> {
  const known = fieldsByType.get(type);
  if (known) return known;
  const storage = getMetadataStorage();
  const rules = storage.groupByPropertyName(
    storage.getTargetValidationMetadatas(type, '', true, false),
  );
  const fields = new Map<string, Field>();
  for (const [name, ofField] of Object.entries(rules)) {
    fields.set(name, {
      nested: nestedTypeOf(type, name),
      declaredAs: Reflect.getMetadata('design:type', type.prototype as object, name),
      faultOf: checkerOf(ofField),
    });
  }
  fieldsByType.set(type, fields);
  return fields;
}

function checkerOf(rules: readonly Rule[]): Field['faultOf'] {
  const isCondition = (rule: Rule): boolean => rule.type === ValidationTypes.CONDITIONAL_VALIDATION;
  const conditions = rules.filter(isCondition).map((rule) => rule.constraints[0] as Condition);
  const checks = rules
    .filter((rule) => !isCondition(rule))
    .flatMap(({ constraintCls, constraints, message, propertyName: property }) => {
      const validators = getMetadataStorage().getTargetValidatorConstraints(constraintCls);
      if (validators.length === 0 || typeof message !== 'string') {
        throw new TypeError(`${property} has a rule that is not one of the field decorators`);
      }
      return validators.map(({ instance }) => ({ instance, constraints, message, property }));
    });
  return (object, value) => {
    if (!conditions.every((applies) => applies(object, value))) return undefined;
    return checks.find(
      ({ instance, constraints, property }) =>
        instance.validate(value, { value, constraints, object, property, targetName: '' }) !== true,
    )?.message;
  };
}
