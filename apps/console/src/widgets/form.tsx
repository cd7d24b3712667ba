import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';

interface FormProps {
  readonly class: string;
  readonly onSubmit: () => void;
  readonly children: ComponentChildren;
}

export function Form({ onSubmit, ...props }: FormProps): VNode {
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit();
  };
  return <form {...props} onSubmit={submit} />;
}

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface ValueProps<Value> {
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

interface TextProps extends ValueProps<string> {
  readonly required?: boolean;
  readonly maxLength?: number;
  readonly placeholder?: string;
}

export function TextField({ label, onChange, ...input }: TextProps): VNode {
  return (
    <Field label={label}>
      <input {...input} autocomplete="off" onInput={(e) => onChange(e.currentTarget.value)} />
    </Field>
  );
}

export function Check({ label, value, onChange }: ValueProps<boolean>): VNode {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={(e) => onChange(e.currentTarget.checked)} />
      {label}
    </label>
  );
}

interface OptionsProps<Value> extends ValueProps<Value> {
  readonly options: readonly { readonly value: Value; readonly text: ComponentChildren }[];
}

export function Select<Value>({ label, value, options, onChange }: OptionsProps<Value>): VNode {
  const choose = (index: number): void => {
    const option = options[index];
    if (option) onChange(option.value);
  };
  return (
    <Field label={label}>
      <select onChange={(event) => choose(event.currentTarget.selectedIndex)}>
        {options.map((option) => (
          <option selected={option.value === value}>{option.text}</option>
        ))}
      </select>
    </Field>
  );
}

/** Radio buttons underneath, so it is one tab stop and the arrow keys move within it. */
export function Choices<Value>(props: OptionsProps<Value> & { readonly class?: string }): VNode {
  const name = useId();
  return (
    <div class={props.class ?? 'choices'} role="radiogroup" aria-label={props.label}>
      {props.options.map(({ value, text }) => (
        <label key={value} class="choice">
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {text}
        </label>
      ))}
    </div>
  );
}
