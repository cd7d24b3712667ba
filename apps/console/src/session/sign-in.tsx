import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useWords } from '../language/language';
import { Field, Form } from '../widgets/form';
import { keepToken, type Role, useSession } from './session';

function changeToken(role: Role, token: string): void {
  keepToken(role, token);
  location.reload();
}

/** Shows its children once there is a token for the role, and asks for one until then. */
export function SignedIn({ as, children }: { as: Role; children: ComponentChildren }): VNode {
  return useSession().tokens[as] ? <>{children}</> : <TokenForm role={as} />;
}

function TokenForm({ role }: { role: Role }): VNode {
  const words = useWords().session;
  const { payDemo } = useSession();
  const [token, setToken] = useState('');
  return (
    <Form class="card narrow stack" onSubmit={() => changeToken(role, token.trim())}>
      <h1>{words.title[role]}</h1>
      <p class="quiet">{payDemo ? words.demoHint : words.hint[role]}</p>
      <Field label={words.token}>
        <input
          type="password"
          required
          pattern="\s*[!-~]+\s*"
          autocomplete="off"
          value={token}
          onInput={(event) => setToken(event.currentTarget.value)}
        />
      </Field>
      <button class="primary">{words.signIn}</button>
    </Form>
  );
}

/** A demo traveller has nothing to sign out of. */
export function SignOut({ role }: { role: Role }): VNode | null {
  const { tokens, payDemo } = useSession();
  const { signOut } = useWords().session;
  if (!tokens[role] || (role === 'traveller' && payDemo)) return null;
  return <button onClick={() => changeToken(role, '')}>{signOut}</button>;
}
